"""A job's process: it waits for its turn, trains, and puts the model among the workspace's."""

import errno
import json
import shutil
import signal
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread
from types import FrameType

import psutil

from nestnp.core.errors import NestnpError
from nestnp.core.formats import jsonl
from nestnp.core.sentence import Sentence
from nestnp.models.config import CONFIG
from nestnp.models.registry import models_folder
from nestnp.training.jobs.shelf import free_name
from nestnp.training.jobs.store import DEV, DRAFT, TRAIN, Job, ahead_of, get_job, lock, update
from nestnp.training.progress import PROGRESS, log_event

WAIT_SECONDS = 1
BEAT_SECONDS = 5


class Stopped(BaseException):
    """By a signal. Not an Exception, so that no library takes it for a fault of its own."""


def work(id: int, token: str) -> None:
    job = get_job(id)
    if job.record.token != token:  # whoever started this process did not live to record it
        return
    try:
        signal.signal(signal.SIGTERM, _stop)
        while ahead_of(job):
            time.sleep(WAIT_SECONDS)
        update(id, state="running", notes="")
        print(f"--- Started {time.strftime('%Y-%m-%d %H:%M:%S')}")
        Thread(target=_beat, args=[id], daemon=True).start()
        (_train_parser if job.plan.kind == "parser" else _train_chunker)(job)
        _publish(job)
    except BaseException as error:
        update(id, state="failed", reason=explain(error))
        if isinstance(error, NestnpError | Stopped):
            print(error)
        else:
            traceback.print_exc()


def explain(error: BaseException) -> str:
    message = str(error).strip()
    if isinstance(error, NestnpError | Stopped):
        return message
    if isinstance(error, MemoryError) or "out of memory" in message or "allocate memory" in message:
        return "Memory ran out. Close other programs, or start a job with a smaller base or batch."
    if getattr(error, "errno", None) == errno.ENOSPC or "No space left" in message:
        return "The disk is full. Free some space."
    return f"{type(error).__name__}: {message.splitlines()[0] if message else ''} The log has the details."


def _stop(number: int, frame: FrameType | None) -> None:
    raise Stopped("Its process was told to stop, by a person or by a shutdown.")


def _beat(id: int) -> None:
    """Leave word of the memory in use, for the case that the process is killed outright."""
    while True:
        used, free = psutil.Process().memory_info().rss, psutil.virtual_memory().available
        with suppress(OSError, NestnpError):
            update(id, beat=time.time(), memory_used=used, memory_free=free)
        time.sleep(BEAT_SECONDS)


def _note(job: Job, message: str) -> None:
    if str(job.draft) not in message:  # the model does not stay there
        print(message)
        update(job.id, notes=f"{get_job(job.id).record.notes} {message}".strip())


def _read(folder: Path) -> list[Sentence]:
    lines = (line for path in sorted(folder.iterdir()) for line in path.read_bytes().splitlines())
    return [jsonl.from_record(json.loads(line)) for line in lines]


def _train_parser(job: Job) -> None:
    if (job.draft / CONFIG).exists():
        return
    from nestnp.training.settings import Settings
    from nestnp.training.train import train

    plan, sentences, dev = job.plan, _read(job.folder / TRAIN), _read(job.folder / DEV)
    settings = Settings(**plan.settings)
    train(
        sentences,
        job.draft,
        settings,
        dev=dev,
        data=plan.data,
        resume=True,
        device=plan.device,
        report=partial(_note, job),
    )


def _train_chunker(job: Job) -> None:
    """A run is short and has no checkpoint, so a resumed one starts over."""
    from nestnp.models.chunker.config import ChunkerSettings
    from nestnp.training.chunker.train import train_chunker
    from nestnp.training.split import split_corpus

    shutil.rmtree(job.draft, ignore_errors=True)
    job.draft.mkdir(parents=True)
    settings = ChunkerSettings(**job.plan.settings)
    split = split_corpus(_read(job.folder / TRAIN), _read(job.folder / DEV), settings.seed)
    _note(job, split.note)
    if split.removed:
        _note(job, f"Removed {len(split.removed):,} training sentences that are also in dev.")
    report = partial(log_event, job.draft)
    train_chunker(split.train, job.draft, settings, dev=split.dev, data=job.plan.data, on_progress=report)


def _publish(job: Job) -> None:
    """One rename makes the model appear in every picker. If its name was taken meanwhile, it gets another."""
    if (job.draft / PROGRESS).exists():
        shutil.copyfile(job.draft / PROGRESS, job.folder / PROGRESS)
    models_folder().mkdir(parents=True, exist_ok=True)
    with lock():
        name = free_name(job.plan.name) if (models_folder() / job.plan.name).exists() else job.plan.name
        update(job.id, model=name)
        shutil.move(job.draft, models_folder() / name)
        for part in (TRAIN, DEV, DRAFT):
            shutil.rmtree(job.folder / part, ignore_errors=True)
        print(f"The model “{name}” is ready.")
        update(job.id, state="done")


if __name__ == "__main__":
    work(int(sys.argv[1]), sys.argv[2])
