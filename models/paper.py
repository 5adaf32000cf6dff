"""The `paper` engine: BERT reads the sentence again, with its remaining pipes, at every step."""

from collections.abc import Sequence

import numpy as np

from nestnp.core.merge import Merge, Probabilities
from nestnp.core.sentence import OTHER, Span
from nestnp.models.config import ModelConfig
from nestnp.models.engine import Labels, Runtime, State, softmax, word_is_np
from nestnp.models.subwords import normalise

PIPE = "|"
N, O = 3, 4  # noqa: E741  (the paper's name for the class)


def with_pipes(words: Sequence[str], segments: Sequence[Span]) -> list[str]:
    """What BERT reads at a step. No word among them is a pipe: `normalise` sees to that."""
    words = normalise(words)
    return [token for start, end in segments for token in (PIPE, *words[start:end])][1:]


class PaperBatch:
    tries = 0  # greedy, as in the paper

    def __init__(self, runtime: Runtime, config: ModelConfig, sentences: Sequence[Sequence[str]]) -> None:
        self._runtime, self._sentences = runtime, sentences
        self._read: dict[State, tuple[Probabilities, list[float]]] = {}

    def _classify(self, states: Sequence[State]) -> list[tuple[Probabilities, list[float]]]:
        """For each state, its pipes' probabilities and its words' log-odds as nouns. None is read twice."""
        states = [(index, tuple(segments)) for index, segments in states]
        unread = list(dict.fromkeys(state for state in states if state not in self._read))
        together = max(1, len(unread) if self._runtime.batch_words else 1)
        for group in (unread[at : at + together] for at in range(0, len(unread), together)):
            inputs = [with_pipes(self._sentences[index], segments) for index, segments in group]
            (logits,) = self._runtime.run("tokens", *self._runtime.subwords.pack(inputs))
            parts = np.split(self._runtime.fetch(logits), np.cumsum([len(tokens) for tokens in inputs])[:-1])
            for state, tokens, rows in zip(group, inputs, parts, strict=True):
                pipes = np.array([token == PIPE for token in tokens])
                nouns = rows[~pipes, N] - rows[~pipes, O]
                self._read[state] = softmax(rows[pipes, :N]).tolist(), nouns.tolist()
        return [self._read[state] for state in states]

    def tag_pipes(self, states: Sequence[State]) -> list[Probabilities]:
        return [pipes for pipes, _ in self._classify(states)]

    def score(self, merges: Sequence[tuple[int, Merge]]) -> list[float]:
        return [merge.log_probability() for _, merge in merges]

    def label(self, merges: Sequence[tuple[int, Merge]]) -> list[Labels]:
        first_steps = [(i, merge.steps[0].segments if merge.steps else merge.segments) for i, merge in merges]
        read = self._classify(first_steps)
        return [_labels(merge, odds) for (_, merge), (_, odds) in zip(merges, read, strict=True)]


def _labels(merge: Merge, noun_odds: Sequence[float]) -> Labels:
    chains: dict[Span, tuple[str, ...]] = {
        span: ("NP" if tag == "NP" else OTHER,) for span, tag in merge.built.items()
    }
    inside = _inside_nps(merge)
    for word, odds in enumerate(noun_odds):
        if word_is_np(merge, word, odds > 0 and word not in inside):
            chains[word, word + 1] = ("NP",)
        elif (word, word + 1) in merge.constraints.other:
            chains[word, word + 1] = (OTHER,)
    nouns = [word for word, odds in enumerate(noun_odds) if odds > 0]
    return Labels(chains, {(word, word + 1): odds for word, odds in enumerate(noun_odds)}, nouns, [])


def _inside_nps(merge: Merge) -> set[int]:
    """The words that are mere parts of an NP: "bus" in "the bus", but not "people" in "people in York"."""
    inside = set()
    for step in merge.steps:
        for (start, end), tag in step.merges():
            words = [left for left, right in step.segments if start <= left < end and right - left == 1]
            if tag == "NP" and words != [start]:
                inside.update(words)
    return inside
