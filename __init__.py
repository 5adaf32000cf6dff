"""Find nested noun phrases, and see how they were built."""

from pathlib import Path
from typing import TYPE_CHECKING

from nestnp.core.errors import NestnpError
from nestnp.core.merge import Constraints
from nestnp.core.sentence import Phrase, Sentence, Step

if TYPE_CHECKING:
    from nestnp.models.hub import Progress
    from nestnp.models.parser import Parser

__all__ = ["Constraints", "NestnpError", "Phrase", "Sentence", "Step", "load"]


def load(model: str | Path = "en", device: str = "auto", progress: "Progress | None" = None) -> "Parser":
    """Load a bundled model, a fine-tuned one by its name, or a model's folder.

    The first use downloads the encoder and converts the model, and tells `progress(message, share)`.
    """
    from nestnp.models import loading

    return loading.load(model, device, progress)
