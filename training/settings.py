"""Training settings, and the presets that fill them in."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from nestnp.core.errors import NestnpError
from nestnp.core.oracle import Order
from nestnp.models.config import Engine, check_settings
from nestnp.models.registry import BUNDLED, find_model

MULTILINGUAL = "FacebookAI/xlm-roberta-base"


class Settings(BaseModel, frozen=True, extra="forbid"):
    base: str = "en"  # a nestnp model or a Hugging Face encoder
    engine: Engine = "fast"
    language: str = "en"
    layers: int | None = Field(None, gt=0)  # keep only the encoder's first layers
    lora_rank: int = Field(16, ge=0)  # 0 fine-tunes the whole encoder
    width: int = Field(256, gt=1)
    epochs: float | None = Field(None, gt=0)  # by default, more for a smaller corpus
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: float = Field(2e-3, gt=0)
    head_learning_rate: float = Field(2e-3, gt=0)
    batch_words: int = Field(300, gt=0)
    batch_examples: int | None = Field(None, gt=0)  # overrides `batch_words`
    order: Order = "ready"
    shuffle_merges: bool = True  # also learn from other right orders of merges
    steps_per_sentence: int | None = Field(
        2, gt=0
    )  # `paper`: how many steps each epoch samples; None for all
    augment: bool = True
    keep_base: float = Field(0, ge=0, lt=1)  # the starting weights' share in the result
    force: bool = True
    seed: int = 0
    description: str = ""
    licence: str = ""

    def epochs_for(self, words: int) -> float:
        return self.epochs or max(2, min(10, round(100_000 / max(words, 1))))


def _rate(rate: float) -> dict[str, float]:
    return {"learning_rate": rate, "head_learning_rate": rate}


def _recipe(base: str, rate: float, **changes: Any) -> dict[str, Any]:
    shared = {"layers": 8, "lora_rank": 24, "optimizer": "muon", "batch_words": 400}
    return shared | _rate(rate) | {"base": base} | changes


_PAPER: dict[str, Any] = {
    "base": "google-bert/bert-base-cased",
    "engine": "paper",
    "lora_rank": 0,
    "optimizer": "adamw",
    **_rate(1e-5),
    "batch_examples": 128,
    "order": "shortest",
    "shuffle_merges": False,
    "steps_per_sentence": None,
    "augment": False,
    "force": False,
}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "full": {"lora_rank": 0, "learning_rate": 3e-5, "batch_words": 600},
    "paper": _PAPER,
    "paper-sv": _PAPER | {"base": "KB/bert-base-swedish-cased", "language": "sv", "batch_examples": 64},
    # The bundled models' recipes. Their cards name the data.
    "en": _recipe("FacebookAI/roberta-base", 1.5e-3, epochs=5, batch_words=500),
    "en-paper": _recipe("en", 1e-3, engine="paper", epochs=0.7, batch_words=600),
    "pt": _recipe(MULTILINGUAL, 2e-3, language="pt", epochs=5),
    "sv": _recipe("pt", 1.5e-3, language="sv", epochs=6),
}


def choose_settings(preset: str = "default", **chosen: Any) -> Settings:
    """What was chosen, over the preset, over what the base model has, over the defaults."""
    if preset not in PRESETS:
        raise NestnpError(f"There is no preset “{preset}”. Choose one of {', '.join(PRESETS)}.")
    values = PRESETS[preset] | {name: value for name, value in chosen.items() if value is not None}
    if "base" not in values:
        language = values.get("language", "en")
        values["base"] = language if (BUNDLED / language).is_dir() else MULTILINGUAL
    if base := find_model(values["base"]):
        inherited = base.config.model_dump(include={"engine", "language", "force"})
        same_task = all(
            values.get(name, inherited[name]) == inherited[name] for name in ("engine", "language")
        )
        blend = {"keep_base": 0.35} if same_task and preset == "default" else {}
        values = inherited | {"optimizer": "adamw"} | _rate(5e-4) | blend | values
    return check_settings(Settings, values, "parser")
