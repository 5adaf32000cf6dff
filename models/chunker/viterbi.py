"""The best tag sequence, for many sentences at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nestnp.models.chunker.features import Integers

Floats = NDArray[np.float32]


class Packed(NamedTuple):
    """Sentences' tokens in the order of decoding: all first words, then all second ones, longest first."""

    tokens: Integers
    widths: list[int]  # how many sentences reach each position

    @classmethod
    def of(cls, starts: Integers, lengths: Integers) -> "Packed":
        order = np.argsort(-lengths, kind="stable")
        positions = np.arange(lengths.max())[:, None]
        reached = positions < lengths[order]
        return cls((starts[order] + positions)[reached], reached.sum(axis=1).tolist())


def tag_scores(rows: Integers, weights: Floats) -> Floats:
    """The sum of each token's rows of weights: (tokens, templates) to (tokens, tags)."""
    starts = np.arange(0, rows.size + 1, rows.shape[1], dtype=rows.dtype)
    matrix = csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(rows), len(weights)))
    return matrix @ weights


def viterbi(scores: Floats, widths: list[int], transitions: Floats) -> Integers:
    """Each packed token's tag. The last row and column of `transitions` are the sentence's two ends."""
    inner, first, last = transitions[:-1, :-1], transitions[-1, :-1], transitions[:-1, -1]
    best = scores.copy()  # of a path that ends in this token with this tag
    best[: widths[0]] += first
    spread, at = inner[:, None, :], 0
    for before, width in pairwise(widths):
        paths = best[at : at + width].T[:, :, None] + spread  # (previous tags, sentences, tags)
        at += before
        best[at : at + width] += paths.max(axis=0)
    # Only the chosen tag's predecessor is looked for, which is cheaper than keeping every tag's.
    into = np.vstack([inner.T, last])
    following = np.full(widths[0], len(inner))
    tags, end = np.empty(len(scores), np.intp), len(scores)
    for width in reversed(widths):
        here = slice(end - width, end)
        tags[here] = following[:width] = (best[here] + into[following[:width]]).argmax(axis=1)
        end -= width
    return tags
