"""What a model's folder says about it."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from nestnp.core.errors import InputError

FORMAT = 1
CONFIG = "nestnp.json"  # written last: a folder that has it is a finished model
WEIGHTS = "weights.safetensors"
ENCODER = "encoder"  # a subfolder, when the encoder is not one from Hugging Face
CARD = "README.md"

Engine = Literal["fast", "paper"]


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
        path = folder / CONFIG
        try:
            config = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            raise InputError(f"This is not a model's settings file ({problem}).", str(path)) from error
        if config.format > FORMAT:
            raise InputError("A newer nestnp saved this model. Upgrade nestnp to open it.", str(path))
        return config
