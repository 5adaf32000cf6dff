"""The averaged structured perceptron, with loss-augmented Viterbi."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from nestnp.models.chunker.features import Integers, Templates, Tokens, number
from nestnp.models.chunker.labeller import Labeller
from nestnp.models.chunker.viterbi import Floats, Packed, tag_scores, viterbi

BATCH = 16  # sentences that are decoded between two updates
FEWEST_BATCHES = 64  # in an epoch
# Leaving out features that occur once also teaches the model what to do with unseen words.
FEWEST_OCCURRENCES = 2
SMALL_CORPUS = 2000  # tokens; it has no feature to spare
RESOLUTION = 8  # averaged weights are multiplied by this and rounded


class Perceptron:
    def __init__(
        self, tokens: Tokens, tags: Sequence[str], templates: Templates, loss_weight: float, seed: int = 0
    ) -> None:
        self.gold, self.labels = number(tags)
        self.lengths, self.starts = tokens.lengths, tokens.lengths.cumsum() - tokens.lengths
        self.templates, self.loss_weight = templates, loss_weight
        self.random = np.random.default_rng(seed)
        self.features, self.keys = _number_features(tokens, templates)
        size = len(self.labels)
        # A feature gets a row of weights at its first update. Until then it shares row 0, which stays zero.
        self.rows, self.used = np.zeros(len(self.keys), np.int32), 1
        # Each pair holds the sum of the changes, and their sum weighted by when they were made.
        self.weights = np.zeros((2, len(self.keys), size), np.float32)
        self.transitions = np.zeros((2, size + 1, size + 1), np.float32)
        self.barred: Floats = np.zeros((size + 1, size + 1), np.float32)  # -inf where a tag may not follow
        self.updates = 0

    def epoch(self) -> float:
        """One pass over the corpus. Gives the share of tokens whose tag did not win by the margin."""
        batches = (Packed.of(self.starts[batch], self.lengths[batch]) for batch in self._batches())
        return sum(map(self._learn, batches)) / len(self.gold)

    def averaged(self) -> Labeller:
        """The mean of the weights after every update."""
        weights = self._mean(self.weights[:, : self.used])
        kept = np.flatnonzero(np.take(weights.any(axis=1), self.rows))
        kept = kept[self.keys[kept].argsort()]
        rows, transitions = np.append(0, self.rows[kept]), self._mean(self.transitions) + self.barred
        return Labeller(self.labels, self.templates, self.keys[kept], weights[rows], transitions)

    def _mean(self, pair: Floats) -> Floats:
        mean = pair[1] * np.float32(-1 / self.updates)
        mean += pair[0]
        mean *= RESOLUTION
        return np.rint(mean, out=mean)

    def _batches(self) -> Iterator[Integers]:
        """Sentences of about one length, in a new order each time."""
        size = max(1, min(len(self.lengths) // FEWEST_BATCHES, BATCH))
        order = np.argsort(self.lengths * self.random.uniform(0.8, 1.2, len(self.lengths)))
        for at in self.random.permutation(range(0, len(order), size)):
            yield order[at : at + size]

    def _learn(self, packed: Packed) -> int:
        features, gold = self.features[packed.tokens], self.gold[packed.tokens]
        scores = tag_scores(self.rows.take(features), self.weights[0])
        scores[np.arange(len(gold)), gold] -= self.loss_weight  # the same as adding it to every wrong tag
        found = viterbi(scores, packed.widths, self.transitions[0] + self.barred)
        if len(wrong := np.flatnonzero(found != gold)):
            cells = self._rows_of(features[wrong]).astype(np.intp) * len(self.labels)
            for tags, sign in ((gold, 1), (found, -1)):
                self._add(self.weights, (cells + tags[wrong, None]).ravel(), sign)
                self._add(self.transitions, self._transitions_in(tags, packed.widths), sign)
            self.weights[:, 0] = 0
        self.updates += 1
        return len(wrong)

    def _rows_of(self, features: Integers) -> Integers:
        new = pd.unique(features[(self.rows[features] == 0) & (features > 0)])
        self.rows[new] = np.arange(self.used, self.used + len(new))
        self.used += len(new)
        return self.rows[features]

    def _transitions_in(self, tags: Integers, widths: list[int]) -> Integers:
        """The cells of the transition matrix that packed tags use."""
        edge, second = len(self.labels), widths[0]
        following = np.full(len(tags), edge)
        following[np.arange(second, len(tags)) - np.repeat(np.array(widths)[:-1], widths[1:])] = tags[second:]
        return np.concatenate([edge * (edge + 1) + tags[:second], tags * (edge + 1) + following])

    def _add(self, pair: Floats, cells: Integers, change: int) -> None:
        np.add.at(pair[0].reshape(-1), cells, np.float32(change))
        np.add.at(pair[1].reshape(-1), cells, np.float32(change * self.updates))


def _number_features(tokens: Tokens, templates: Templates) -> tuple[Integers, Integers]:
    """Each token's feature for each template, and each feature's key. Feature 0 stands for the rare ones."""
    values = templates.read(tokens)
    fewest = FEWEST_OCCURRENCES if len(tokens.words) > SMALL_CORPUS else 1
    features = np.empty((len(templates), len(tokens.words)), np.int32)
    keys = [np.array([-1])]
    for index in range(len(templates)):
        numbers, distinct = pd.factorize(templates.keys(values, index))
        common = np.bincount(numbers) >= fewest
        features[index] = np.where(common, common.cumsum() + sum(map(len, keys)) - 1, 0)[numbers]
        keys.append(distinct[common])
    return np.ascontiguousarray(features.T), np.concatenate(keys)
