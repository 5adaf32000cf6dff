"""Find nested noun phrases, and see how they were built."""

from pathlib import Path
from typing import TYPE_CHECKING

from nestnp.core.errors import NestnpError
from nestnp.core.merge import Constraints
from nestnp.core.sentence import Phrase, Sentence, Step

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

__all__ = ["Constraints", "NestnpError", "Phrase", "Sentence", "Step", "load"]


def load(model: str | Path = "en", device: str = "auto") -> "Parser":
    """Load a bundled model, a fine-tuned one by its name, or a model's folder."""
    from nestnp.models import loading

    return loading.load(model, device)
