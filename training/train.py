"""A whole training run: from gold sentences to a model's folder."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from filelock import FileLock, Timeout

from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.text import check_language
from nestnp.models.config import CONFIG, Card
from nestnp.models.loading import load
from nestnp.models.registry import find_model
from nestnp.models.seen import write_seen
from nestnp.models.torch_runtime import pick_device
from nestnp.training.checkpoint import CHECKPOINT
from nestnp.training.loop import Trainer
from nestnp.training.partial import complete
from nestnp.training.progress import PROGRESS
from nestnp.training.save import save_model
from nestnp.training.settings import Settings, choose_settings
from nestnp.training.split import Split, split_corpus
from nestnp.training.start import start_network

LOCK = ".lock"
Report = Callable[[str], object]


def train(
    sentences: Iterable[Sentence],
    output: str | Path,
    settings: Settings | None = None,
    *,
    dev: Iterable[Sentence] = (),
    data: Sequence[str] = (),
    resume: bool = False,
    device: str = "auto",
    report: Report = lambda message: print(message, file=sys.stderr),
) -> None:
    """Train a model into the folder `output`. `data` names the corpora on its card."""
    folder, settings = Path(output), settings or choose_settings()
    check_language(settings.language)
    chosen = pick_device(device)
    if chosen.index is not None:
        torch.cuda.set_device(chosen)
    accelerator = Accelerator(cpu=chosen.type == "cpu")
    main = accelerator.is_main_process
    report = report if main else lambda message: None
    _check_folder(folder, resume)
    split = _prepare(sentences, dev, settings, report)
    processes = f", in {accelerator.num_processes} processes" if accelerator.num_processes > 1 else ""
    report(f"Training on {len(split.train):,} sentences{processes}.")
    trees = _as_trees(split.train, settings, device)
    start = start_network(settings, trees)
    accelerator.wait_for_everyone()

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        if main:
            lock.acquire(blocking=False)
            (folder / PROGRESS).touch()
        trainer = Trainer(start, settings, accelerator, folder, _fingerprint(split, settings))
        trainer.fit(trees, split.dev)
        if main:
            card = _card(settings, split, data, trainer.position.scores)
            calibration = tuple(trainer.position.calibration or start.config.calibration)
            write_seen(folder, split.train, base.path if (base := find_model(settings.base)) else None)
            save_model(
                start, start.config.model_copy(update={"card": card, "calibration": calibration}), folder
            )
            for path in [folder / CHECKPOINT, *folder.glob(".*.tmp")]:
                path.unlink(missing_ok=True)
            report(f"Saved the model in {folder}." + "".join(f" {m} {f:.1f}" for m, f in card.scores.items()))
        accelerator.end_training()
    except Timeout as error:
        raise NestnpError(f"Another run is training into {folder}. Wait for it, or stop it.") from error
    finally:
        lock.release()


def _check_folder(folder: Path, resume: bool) -> None:
    if (folder / CONFIG).exists():
        raise NestnpError(
            f"{folder} already holds a model, which is never overwritten. Choose a new --output."
        )
    if (folder / CHECKPOINT).exists():
        if not resume:
            raise NestnpError(f"{folder} holds an unfinished run. Add --resume, or choose a new --output.")
    elif folder.exists() and any(path.name != PROGRESS and path.name[0] != "." for path in folder.iterdir()):
        raise NestnpError(f"{folder} is not empty. Choose a new --output.")


def _prepare(
    sentences: Iterable[Sentence], dev: Iterable[Sentence], settings: Settings, report: Report
) -> Split:
    split = split_corpus(_gold(sentences, report), _gold(dev, report), settings.seed)
    report(split.note)
    if split.removed:
        examples = "; ".join(sentence.text[:50] for sentence in split.removed[:3])
        report(f"Removed {len(split.removed):,} training sentences that are also in dev, such as: {examples}")
    if not split.train:
        raise NestnpError("There is no annotated sentence to train on, apart from those in the dev set.")
    return split


def _gold(sentences: Iterable[Sentence], report: Report) -> list[Sentence]:
    annotated = [sentence for sentence in sentences if sentence.known != "nothing"]
    if unreviewed := sum(bool(sentence.model) for sentence in annotated):
        report(f"Left out {unreviewed:,} sentences that a model parsed and no one has accepted.")
    return [sentence for sentence in annotated if not sentence.model]


def _as_trees(sentences: list[Sentence], settings: Settings, device: str) -> list[Sentence]:
    if all(sentence.known == "tree" for sentence in sentences):
        return sentences
    if not (helper := find_model(settings.base) or find_model(settings.language)):
        raise NestnpError("This corpus has NPs but no whole trees, so --base must be a nestnp model.")
    return complete(sentences, load(helper.path, device))


def _fingerprint(split: Split, settings: Settings) -> str:
    digest = hashlib.sha256(settings.model_dump_json().encode())
    for sentence in (*split.train, *split.dev):
        digest.update(ascii((sentence.words, sentence.phrases, sentence.nouns, sentence.tags)).encode())
    return digest.hexdigest()


def _card(settings: Settings, split: Split, data: Sequence[str], scores: dict[str, float]) -> Card:
    base = find_model(settings.base)
    name = Path(settings.base).resolve().name if Path(settings.base).is_dir() else settings.base
    inherited = f"{base.config.card.licence} ({name})" if base else f"that of {name}"
    used = settings.model_dump(
        exclude={"base", "engine", "language", "description", "licence"}, exclude_none=True
    )
    return Card(
        base=name,
        data=tuple(data),
        sentences=len(split.train),
        settings=used | {"epochs": settings.epochs_for(sum(len(sentence.words) for sentence in split.train))},
        scores=scores,
        licence=settings.licence or f"{inherited}, and that of the training data",
    )
