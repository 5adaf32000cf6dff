"""Fitting NP confidence to how often a model is right on its dev set."""

from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from nestnp.core.sentence import Sentence
from nestnp.models.confidence import np_evidence, step_chances
from nestnp.models.decoding import Reading

FEWEST = 50  # right NPs, and wrong ones


def fit_calibration(readings: Sequence[tuple[Sentence, Reading]]) -> tuple[float, ...] | None:
    """From gold sentences and a model's readings of them. None if there are too few NPs to go by."""
    evidence, right = [], []
    for gold, (merge, labels) in (pair for pair in readings if pair[0].known in ("tree", "nps")):
        chances = step_chances(merge)
        for span in (span for span, tag in merge.built.items() if tag == "NP"):
            evidence.append(np_evidence(span, chances, labels.np_odds))
            right.append(span in gold.np_spans)
    if min(right.count(True), right.count(False)) < FEWEST:
        return None
    fitted = LogisticRegression().fit(evidence, right)
    return tuple(round(float(value), 4) for value in (*fitted.intercept_, *fitted.coef_[0]))
