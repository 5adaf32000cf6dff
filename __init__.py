"""Find nested noun phrases, and see how they were built."""

from nestnp.core.errors import NestnpError
from nestnp.core.merge import Constraints
from nestnp.core.sentence import Phrase, Sentence, Step

__all__ = ["Constraints", "NestnpError", "Phrase", "Sentence", "Step"]
