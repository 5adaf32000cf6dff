"""A linear model that gives each word a label. The chunker has one for chunks and one for parts of speech."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nestnp.models.chunker.features import Integers, Templates, Tokens
from nestnp.models.chunker.viterbi import Floats, Packed, tag_scores, viterbi

DECODED_AT_ONCE = 128  # sentences


class Labeller:
    def __init__(
        self,
        labels: Sequence[str],
        templates: Templates,
        keys: Integers,
        weights: Floats,
        transitions: Floats,
    ) -> None:
        """`keys` are sorted. Row 0 of `weights` is for unseen features, and row i + 1 for key i.

        Weights are whole numbers, so their sums are exact and do not depend on a sentence's batch.
        """
        self.labels, self.templates, self.keys = list(labels), templates, keys
        self.weights, self.transitions = weights, transitions
        self._index = pd.Index(keys)
        self._index.get_indexer(keys[:1])  # builds its hash table before threads share it

    def label(self, tokens: Tokens) -> list[str]:
        values = self.templates.read(tokens)
        keys = np.stack([self.templates.keys(values, index) for index in range(len(self.templates))])
        rows = self._index.get_indexer(keys.ravel()).reshape(keys.shape).astype(np.int32) + 1
        scores = tag_scores(np.ascontiguousarray(rows.T), self.weights)
        starts, order = tokens.lengths.cumsum() - tokens.lengths, tokens.lengths.argsort()
        best = np.empty(len(scores), np.intp)
        for at in range(0, len(order), DECODED_AT_ONCE):
            batch = order[at : at + DECODED_AT_ONCE]
            packed = Packed.of(starts[batch], tokens.lengths[batch])
            best[packed.tokens] = viterbi(scores[packed.tokens], packed.widths, self.transitions)
        return [self.labels[index] for index in best.tolist()]

    def pruned(self, most_weights: int | None) -> "Labeller":
        """With only its largest weights."""
        if most_weights is None or len(sizes := np.abs(self.weights[self.weights != 0])) <= most_weights:
            return self
        large = np.abs(self.weights) > np.partition(sizes, -most_weights - 1)[-most_weights - 1]
        kept = np.flatnonzero(large[1:].any(axis=1))
        rows = np.append(0, kept + 1)
        weights = np.where(large[rows], self.weights[rows], np.float32(0))
        return Labeller(self.labels, self.templates, self.keys[kept], weights, self.transitions)
