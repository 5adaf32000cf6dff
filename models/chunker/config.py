"""A chunker's settings, and what its folder says about it."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, Field

from nestnp.models.config import Card, check_settings, read_config

FORMAT = 1
CONFIG = "chunker.json"  # written last: a folder that has it is a finished chunker
WEIGHTS = "weights.npz"


class ChunkerSettings(BaseModel, frozen=True, extra="forbid"):
    language: str = "en"  # picks the tokeniser for raw text
    epochs: int = Field(default=30, ge=1, le=1000)
    loss_weight: float = Field(default=300, ge=0, le=1e6)  # C: the margin that each wrong tag must lose by
    templates: int = Field(
        default=40, ge=0, le=500
    )  # how many combine features, beside the basic features alone
    template_size: int = Field(default=2, ge=1, le=5)  # the most basic features in one
    most_weights: int | None = Field(default=None, ge=1)  # keep only the largest, for a smaller file
    seed: int = Field(default=0, ge=0)
    description: str = ""
    licence: str = ""

    @classmethod
    def choose(cls, values: Mapping[str, object]) -> "ChunkerSettings":
        """From a user's choices, where None leaves the default."""
        return check_settings(
            cls, {name: value for name, value in values.items() if value is not None}, "chunker"
        )


class ChunkerConfig(BaseModel, frozen=True):
    format: int = FORMAT
    language: str = "en"
    description: str = ""
    types: tuple[str, ...] = ()  # of chunks
    card: Card = Card()

    @classmethod
    def read(cls, folder: Path) -> "ChunkerConfig":
        return read_config(cls, folder / CONFIG, FORMAT, "chunker")
