"""Submit, cancel, resume and delete jobs."""

import json
import secrets
import shutil
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.core.formats import jsonl
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import gold_sentences, state_of
from nestnp.models.registry import find_model
from nestnp.training.jobs import process
from nestnp.training.jobs.choices import AnySettings
from nestnp.training.jobs.estimate import workload
from nestnp.training.jobs.shelf import check_name
from nestnp.training.jobs.store import (
    DEV,
    LOG,
    TRAIN,
    Job,
    Plan,
    Record,
    get_job,
    job_folder,
    job_ids,
    jobs_folder,
    list_jobs,
    lock,
    update,
    write_record,
)
from nestnp.training.settings import Settings


class Data(NamedTuple):
    name: str  # for the model's card
    sentences: Iterable[Sentence]
    credit: str = ""  # its licence and makers

    @classmethod
    def of(cls, corpus: Corpus) -> "Data":
        return cls(corpus.name, gold_sentences(corpus.id), corpus.credit)


def submit(
    name: str,
    train: Sequence[Data],
    settings: AnySettings,
    *,
    dev: Sequence[Data] = (),
    device: str = "auto",
) -> Job:
    """Queue a job on a copy of the data's gold sentences. Later edits do not reach it."""
    check_name(name)
    if not train:
        raise NestnpError("Choose a corpus to train on.")
    if both := {data.name for data in train} & {data.name for data in dev}:
        raise NestnpError(f"“{min(both)}” cannot be both the training data and the dev set.")
    if isinstance(settings, Settings):
        settings = settings.model_copy(update={"base": _from_anywhere(settings.base)})
    settings = _for_the_card(settings, train)
    with TemporaryDirectory(prefix=".", dir=jobs_folder()) as temporary:
        folder = Path(temporary, "job")
        sentences, words = _snapshot(train, folder / TRAIN)
        _snapshot(dev, folder / DEV)
        words_read, cost = workload(settings, sentences, words, split=not dev)
        plan = Plan(
            name=name,
            kind="parser" if isinstance(settings, Settings) else "chunker",
            settings=settings.model_dump(mode="json"),
            device=device,
            data=tuple(data.name for data in train),
            dev=tuple(data.name for data in dev),
            sentences=sentences,
            words=words,
            words_read=words_read,
            cost=cost,
        )
        write_record(folder, Record(plan=plan, created=time.time(), beat=time.time()))
        with lock():
            check_name(name)
            id = max(job_ids(), default=0) + 1
            folder.rename(job_folder(id))
            return _enqueue(id)


def cancel(id: int) -> Job:
    """Stop a job. It keeps its last checkpoint, and can be resumed."""
    with lock():
        job = get_job(id)
        if not job.active:
            raise NestnpError(f"Job {id} is not queued or running, so there is nothing to cancel.")
        process.kill(job.record.pid, job.record.token)
        return update(id, state="cancelled")


def resume(id: int) -> Job:
    """Put a cancelled or failed job at the back of the queue, to go on from its last checkpoint."""
    with lock():
        if (state := get_job(id).state) not in ("cancelled", "failed"):
            raise NestnpError(f"Job {id} is {state}. Only a cancelled or failed job can be resumed.")
        return _enqueue(id)


def delete(id: int) -> None:
    """Remove a job with its log, data and checkpoint. A model that it finished stays."""
    with lock():
        if get_job(id).active:
            raise NestnpError(f"Job {id} has not ended. Cancel it first.")
        shutil.rmtree(job_folder(id))
        job_folder(id).mkdir()  # so that its number, which links may hold, is not given out again


def _enqueue(id: int) -> Job:
    """The worker's first act is to take the lock, so it sees what is written here."""
    ticket = max(job.record.ticket for job in list_jobs()) + 1
    token, folder = secrets.token_hex(8), job_folder(id)
    pid = process.spawn(folder, token, folder / LOG)
    fresh = {"reason": "", "model": "", "beat": time.time(), "memory_used": 0}
    return update(id, state="queued", ticket=ticket, pid=pid, token=token, **fresh)


def _for_the_card(settings: AnySettings, train: Sequence[Data]) -> AnySettings:
    """Unless they are given: a description for the pickers, and the licence of all that went in."""
    credits, origin = [(data.name, data.credit) for data in train], "Trained"
    if isinstance(settings, Settings):
        base = find_model(settings.base)
        name = Path(settings.base).name
        credits, origin = (
            [(name, base.config.card.licence if base else ""), *credits],
            f"Fine-tuned from {name}",
        )
    licence = "; ".join(f"{name}: {credit.rstrip('.') or 'its own terms'}" for name, credit in credits)
    description = f"{origin} on {', '.join(data.name for data in train)}."
    return settings.model_copy(
        update={"licence": settings.licence or licence, "description": settings.description or description}
    )


def _from_anywhere(base: str) -> str:
    """A folder is named in full, since the job runs in another. Names stay as they are."""
    model, folder = find_model(base), Path(base).expanduser()
    if folder.is_dir() and (not model or model.path == folder.resolve()):
        return str(folder.resolve())
    return base


def _snapshot(corpora: Sequence[Data], folder: Path) -> tuple[int, int]:
    """Write a file for each corpus. Returns how many sentences and words there are in all."""
    folder.mkdir(parents=True)
    sentences = words = 0
    for number, data in enumerate(corpora, 1):
        before = sentences
        with (folder / f"{number:04}.jsonl").open("w", encoding="utf-8", newline="\n") as file:
            for sentence in data.sentences:
                if state_of(sentence) == "gold":
                    file.write(json.dumps(jsonl.to_record(sentence, steps=False)) + "\n")
                    sentences, words = sentences + 1, words + len(sentence.words)
        if sentences == before:
            raise NestnpError(
                f"“{data.name}” has no gold sentence. Correct or accept some on the Annotate page: "
                "a model's unreviewed trees are never trained on."
            )
    return sentences, words
