"""What a model's folder says about it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from nestnp.core.errors import InputError, NestnpError

FORMAT = 1
CONFIG = "nestnp.json"  # written last: a folder that has it is a finished model
WEIGHTS = "weights.safetensors"
ENCODER = "encoder"  # a subfolder, when the encoder is not one from Hugging Face
CARD = "README.md"

Engine = Literal["fast", "paper"]
Parsed = TypeVar("Parsed", bound=BaseModel)


class Card(BaseModel, frozen=True):
    """Where a model came from, and how well it does."""

    base: str = ""
    data: tuple[str, ...] = ()
    sentences: int = 0
    settings: dict[str, Any] = {}
    scores: dict[str, float] = {}  # F1 on the dev set
    licence: str = ""


class ModelConfig(BaseModel, frozen=True):
    format: int = FORMAT
    engine: Engine = "fast"
    language: str = "en"
    description: str = ""
    encoder: str
    revision: str | None = None  # the encoder's commit on Hugging Face
    layers: int | None = None  # how many of the encoder's layers are kept
    lora_rank: int = 0  # 0: the encoder itself was fine-tuned
    width: int = 256
    tags: tuple[str, ...] = ()
    categories: tuple[tuple[str, ...], ...] = ()  # unary chains of labels, outermost first
    force: bool = True  # when every pipe is D: merge at the likeliest, or stop with a forest
    calibration: tuple[float, ...] = ()  # see `confidence.py`
    card: Card = Card()

    @classmethod
    def read(cls, folder: Path) -> "ModelConfig":
        return read_config(cls, folder / CONFIG, FORMAT, "model")


class _Versioned(BaseModel):
    format: int = 1


def read_config(kind: type[Parsed], path: Path, newest: int, what: str) -> Parsed:
    try:
        data = path.read_bytes()
        if _Versioned.model_validate_json(data).format > newest:
            raise InputError(f"A newer nestnp saved this {what}. Upgrade nestnp to open it.", str(path))
        return kind.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]["msg"]
        raise InputError(f"This is not a {what}'s settings file ({problem}).", str(path)) from error


def check_settings(kind: type[Parsed], values: Mapping[str, object], what: str) -> Parsed:
    """Settings from a user's choices."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "extra_forbidden":
            raise NestnpError(
                f"A {what} has no setting “{name}”. It has {', '.join(kind.model_fields)}."
            ) from error
        raise NestnpError(f"The setting {name} is wrong: {problem['msg']}.") from error
