"""Fitting NP confidence to how often a model is right on its dev set."""

from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from nestnp.core.sentence import Sentence
from nestnp.models.confidence import np_evidence, step_chances
from nestnp.models.parser import Parser

FEWEST = 50  # right NPs, and wrong ones


def fit_calibration(parser: Parser, dev: Sequence[Sentence]) -> tuple[float, ...]:
    """With too few NPs to go by, the model keeps the calibration that it started with."""
    evidence, right = [], []
    for gold, (merge, labels) in parser.stream_readings(s for s in dev if s.known in ("tree", "nps")):
        chances = step_chances(merge)
        for span in (span for span, tag in merge.built.items() if tag == "NP"):
            evidence.append(np_evidence(span, chances, labels.np_odds))
            right.append(span in gold.np_spans)
    if min(right.count(True), right.count(False)) < FEWEST:
        return parser.config.calibration
    fitted = LogisticRegression().fit(evidence, right)
    return tuple(round(float(value), 4) for value in (*fitted.intercept_, *fitted.coef_[0]))
