"""The small protocols between the merge loop, the engines and what runs their networks."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from nestnp.core.merge import Merge, Probabilities
from nestnp.core.sentence import Span
from nestnp.models.subwords import Subwords

State = tuple[int, Sequence[Span]]  # a sentence's place in its batch, and its segments


class Runtime(Protocol):
    """Runs the parts of a network. What a part returns may stay on the device until it is fetched."""

    subwords: Subwords
    batch_words: int  # how many words to parse together; 0 for one sentence at a time
    threads: int  # how many batches to parse at once

    def run(self, part: str, *inputs: Any) -> Sequence[Any]: ...

    def fetch(self, value: Any) -> np.ndarray: ...


class Labels(NamedTuple):
    """What an engine says of a finished merge, beyond its pipes."""

    chains: dict[Span, tuple[str, ...]]  # every phrase's categories, those of one word included
    np_odds: dict[Span, float]  # log-odds that a span is an NP, where the engine has its own view
    nouns: list[int]
    tags: list[str]


class Batch(Protocol):
    """Some sentences as an engine has read them. It serves any number of merges of each."""

    tries: int  # at how many doubtful pipes a parse also tries the other tag

    def tag_pipes(self, states: Sequence[State]) -> Sequence[Probabilities]: ...

    def score(self, merges: Sequence[tuple[int, Merge]]) -> list[float]:
        """How good each finished merge is, to compare those of one sentence."""

    def label(self, merges: Sequence[tuple[int, Merge]]) -> list[Labels]: ...


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    return weights / weights.sum(axis=1, keepdims=True)


def word_is_np(merge: Merge, word: int, predicted: bool) -> bool:
    """No pipe makes a one-word NP, so constraints on one are applied here."""
    span = (word, word + 1)
    return span in merge.constraints.np or (predicted and merge.allows_np(span))
