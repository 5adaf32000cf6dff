"""Parsers and chunkers alike, as things to list, name, rename and delete."""

import re
import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.models.card import card_markdown
from nestnp.models.chunker.card import card_markdown as chunker_card
from nestnp.models.chunker.config import ChunkerConfig
from nestnp.models.chunker.registry import find_chunker, list_chunkers
from nestnp.models.config import CARD, Card, ModelConfig
from nestnp.models.registry import BUNDLED, find_model, list_models, models_folder
from nestnp.training.jobs.store import list_jobs, lock

MAX_NAME = 60


class Model(NamedTuple):
    name: str
    path: Path
    bundled: bool
    engine: str  # fast, paper or chunker
    language: str
    description: str
    card: Card

    @property
    def headline(self) -> str:
        """F1 on its dev set: `multiword` for a parser."""
        f1 = self.card.scores.get("multiword", self.card.scores.get("chunks"))
        return "" if f1 is None else f"{f1:.1f}"

    def card_markdown(self) -> str:
        if self.bundled:  # ours also give credit, test scores and weak points
            return (self.path / CARD).read_text(encoding="utf-8")
        if self.engine == "chunker":
            return chunker_card(self.name, ChunkerConfig.read(self.path))
        return card_markdown(self.name, ModelConfig.read(self.path))

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.rglob("*") if file.is_file())


def all_models() -> list[Model]:
    """The bundled ones first."""
    parsers = [
        Model(
            m.name, m.path, m.bundled, m.config.engine, m.config.language, m.config.description, m.config.card
        )
        for m in list_models()
    ]
    chunkers = [
        Model(m.name, m.path, m.bundled, "chunker", m.config.language, m.config.description, m.config.card)
        for m in list_chunkers()
    ]
    return sorted(parsers + chunkers, key=lambda model: not model.bundled)


def named_model(name: str) -> Model:
    models = {model.name: model for model in all_models()}
    if name not in models:
        raise NestnpError(f"There is no model “{name}”. Name one of {', '.join(models)}.")
    return models[name]


def own_model(name: str) -> Model:
    """The model, if it may be renamed or deleted."""
    model = named_model(name)
    if model.bundled:
        raise NestnpError(f"“{name}” is part of nestnp. Only your own models can be renamed or deleted.")
    for job in list_jobs():
        if job.state != "done" and job.plan.settings.get("base") in (name, str(model.path.resolve())):
            raise NestnpError(f"Job {job.id} trains from “{name}”. Let it finish, or delete it first.")
    return model


def check_name(name: str) -> None:
    """A name is also a folder's, on any system, and so upper and lower case count as the same."""
    if len(name) > MAX_NAME or not re.fullmatch(r"\w([\w.-]*\w)?", name):
        raise NestnpError(
            f"A model's name has 1 to {MAX_NAME} letters, digits and underscores, with dots or hyphens "
            f"between them, such as “{tidy_name(name)}”."
        )
    if name.casefold() in _taken():
        raise NestnpError(
            f"A model or an unfinished job is called “{name}”, and models are never overwritten. "
            f"Choose another name, such as “{free_name(name)}”."
        )


def tidy_name(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower())[: MAX_NAME - 5].strip("-") or "model"


def free_name(text: str) -> str:
    """A name like this text that no model or job has."""
    name, taken = tidy_name(text), _taken()
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def add_model(folder: Path, name: str | None = None) -> str:
    """Copy a model's folder into the workspace. Returns its name there."""
    if not (find_model(folder) or find_chunker(folder)):
        raise NestnpError(f"{folder} holds no finished model. Name the --output of a training run.")
    name = name or folder.resolve().name
    check_name(name)
    models_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=models_folder()) as temporary:
        copy = shutil.copytree(folder, Path(temporary, name))
        with lock():
            check_name(name)
            copy.rename(models_folder() / name)
    return name


def rename_model(name: str, new_name: str) -> None:
    with lock():
        path = own_model(name).path
        check_name(new_name)
        path.rename(path.with_name(new_name))


def delete_model(name: str) -> None:
    """It leaves every picker at once. Models that were trained from it do not need it."""
    with lock():
        path = own_model(name).path
        with TemporaryDirectory(prefix=".", dir=path.parent) as bin:
            shutil.move(path, Path(bin, name))


def _taken() -> set[str]:
    folders = [path.name for root in (BUNDLED, models_folder()) for path in root.glob("*")]
    promised = [job.plan.name for job in list_jobs() if job.state != "done"]
    return {name.casefold() for name in folders + promised}
