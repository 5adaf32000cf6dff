"""How likely a predicted NP is to be right: a logistic model over the evidence, fitted on dev data."""

from collections.abc import Mapping, Sequence
from math import exp, log

from nestnp.core.merge import D, Merge
from nestnp.core.sentence import TAGS, Span, runs

UNFITTED = (0.0, 0.2, 0.5)  # the bias, then a weight for each kind of evidence


def step_chances(merge: Merge) -> dict[Span, float]:
    """Each phrase's weakest decision: a pipe inside it with its tag, or a pipe at its edge with `D`."""
    chances = {}
    for segments, pipes, rows, _ in merge.steps:
        assert rows is not None
        for first, last in runs(pipes):
            tag = TAGS.index(pipes[first])
            edges = (rows[pipe][D] for pipe in (first - 1, last) if 0 <= pipe < len(pipes))
            inner = (row[tag] for row in rows[first:last])
            chances[segments[first][0], segments[last][1]] = min([*inner, *edges])
    return chances


def np_evidence(span: Span, chances: Mapping[Span, float], np_odds: Mapping[Span, float]) -> list[float]:
    """A multiword NP's log-odds by its step, and by the engine's view of the span where it has one."""
    chance = min(max(chances[span], 1e-5), 1 - 1e-5)
    by_step = log(chance / (1 - chance))
    return [by_step, np_odds.get(span, by_step)]


def calibrated(evidence: Sequence[float], calibration: Sequence[float]) -> float:
    bias, *weights = calibration or UNFITTED
    return sigmoid(bias + sum(weight * value for weight, value in zip(weights, evidence, strict=True)))


def sigmoid(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -50)))
