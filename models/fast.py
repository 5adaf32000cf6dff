"""The `fast` engine: one pass of the encoder, then a light network at each step."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from nestnp.core.merge import Merge, Probabilities
from nestnp.core.sentence import NOUN_TAGS, Span
from nestnp.models.config import ModelConfig
from nestnp.models.engine import Labels, Runtime, State, softmax, word_is_np
from nestnp.models.subwords import normalise


def pack_spans(states: Sequence[State], firsts: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """All spans in one array of batch-wide word indices, and a 0 between one state's and the next's."""
    packed, joined = [], []
    for index, spans in states:
        first = firsts[index]
        packed += [first + edge for span in spans for edge in span]
        joined += [1.0] * (len(spans) - 1) + [0.0]
    return np.array(packed, np.int64).reshape(-1, 2), np.array(joined[:-1], np.float32)


@cache
def chain_kinds(categories: tuple[tuple[str, ...], ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which chains are NPs, and which are other phrases."""
    nps = np.array(["NP" in labels for labels in categories])
    return nps, ~nps & np.array([bool(labels) for labels in categories])


@cache
def _tag_kinds(tags: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which tags a noun can have, and which any other word. UD's pronouns are of both kinds."""
    nouns = np.array([tag in NOUN_TAGS for tag in tags])
    return nouns | np.array([tag == "PRON" for tag in tags]), ~nouns


def _best_of(scores: np.ndarray, allowed: np.ndarray) -> list[int]:
    return np.where(allowed, scores, -np.inf).argmax(axis=1).tolist()


class FastBatch:
    tries = 2

    def __init__(self, runtime: Runtime, config: ModelConfig, sentences: Sequence[Sequence[str]]) -> None:
        self._runtime, self._config = runtime, config
        self._firsts = [0, *accumulate(map(len, sentences))]
        inputs = runtime.subwords.pack([normalise(words) for words in sentences])
        *self._vectors, nouns, tags = runtime.run("words", *inputs)
        self._nouns = (runtime.fetch(nouns) > 0).tolist()
        scores = runtime.fetch(tags)
        # A word that is an NP by itself may have any tag. Otherwise its tag agrees with its `N` or `O`.
        self._free_tags = scores.argmax(axis=1).tolist()
        self._agreeing_tags = _best_of(scores, np.where(np.c_[self._nouns], *_tag_kinds(config.tags)))

    def tag_pipes(self, states: Sequence[State]) -> list[Probabilities]:
        (chances,) = self._runtime.run("step", *self._vectors, *pack_spans(states, self._firsts))
        rows = self._runtime.fetch(chances).tolist()
        starts = accumulate((len(segments) for _, segments in states), initial=0)
        return [rows[at : at + len(segments) - 1] for at, (_, segments) in zip(starts, states, strict=False)]

    def score(self, merges: Sequence[tuple[int, Merge]]) -> list[float]:
        """Each phrase's log-odds, summed, with the steps' log-probability as a second opinion."""
        chances = self._chances([(index, list(merge.built)) for index, merge in merges])
        nps, others = chain_kinds(self._config.categories)
        as_np, as_other, none = np.log(np.stack([chances @ nps, chances @ others, chances[:, 0]]) + 1e-12)
        rows = zip((as_np - none).tolist(), (as_other - none).tolist(), strict=True)
        return [
            sum(odds[tag != "NP"] for tag, odds in zip(merge.built.values(), rows, strict=False))
            + merge.log_probability() / 2
            for _, merge in merges
        ]

    def _chances(self, states: Sequence[State]) -> np.ndarray:
        (logits,) = self._runtime.run("spans", *self._vectors, pack_spans(states, self._firsts)[0])
        return softmax(self._runtime.fetch(logits))

    def label(self, merges: Sequence[tuple[int, Merge]]) -> list[Labels]:
        states = [(index, [*self._words(index), *merge.built]) for index, merge in merges]
        chances = self._chances(states)
        nps, others = chain_kinds(self._config.categories)
        odds = np.log((chances[:, nps].sum(axis=1) + 1e-12) / (chances[:, ~nps].sum(axis=1) + 1e-12))
        rows = zip(odds.tolist(), *(_best_of(chances, kind) for kind in (nps, others, ~nps)), strict=True)
        return [
            self._labels(index, merge, dict(zip(spans, rows, strict=False)))
            for (index, merge), (_, spans) in zip(merges, states, strict=True)
        ]

    def _words(self, index: int) -> list[Span]:
        return [(word, word + 1) for word in range(self._firsts[index + 1] - self._firsts[index])]

    def _labels(self, index: int, merge: Merge, rows: dict[Span, tuple[float, int, int, int]]) -> Labels:
        """The pipes have decided what is an NP. A category only names it."""
        categories, labels = self._config.categories, Labels({}, {}, [], [])
        for span, (odds, as_np, as_other, as_not_np) in rows.items():
            labels.np_odds[span] = odds
            if span in merge.built:
                labels.chains[span] = categories[as_np if merge.built[span] == "NP" else as_other]
                continue
            word, at = span[0], self._firsts[index] + span[0]
            alone = word_is_np(merge, word, odds > 0)
            as_not_np = as_other if span in merge.constraints.other else as_not_np
            labels.chains[span] = categories[as_np if alone else as_not_np]
            if alone or self._nouns[at]:
                labels.nouns.append(word)
            labels.tags.append(self._config.tags[(self._free_tags if alone else self._agreeing_tags)[at]])
        return labels
