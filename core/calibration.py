"""Can NP confidence be trusted? Of the NPs given 80%, about 80% should be right."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from nestnp.core.metrics import scored_nps
from nestnp.core.sentence import Sentence, Span

Outcome = tuple[float, bool]  # an NP's confidence, and whether it is right


class Bin(NamedTuple):
    low: float
    high: float
    confidence: float  # the mean
    accuracy: float
    size: int


class Calibration(NamedTuple):
    error: float  # expected calibration error: the gap between confidence and accuracy, weighted by bin size
    bins: tuple[Bin, ...]  # the reliability curve, without its empty bins


def confidences(sentence: Sentence) -> dict[Span, float]:
    """The confidence of each multiword NP that has one."""
    return {
        phrase.span: phrase.confidence
        for phrase in sentence.phrases
        if phrase.confidence is not None
        and phrase.label in sentence.np_labels
        and phrase.span in sentence.merges
    }


def outcomes(gold: Sentence, predicted: Sentence) -> tuple[Outcome, ...]:
    judged = scored_nps(gold, predicted)
    found = confidences(predicted).items()
    return tuple((confidence, span in gold.multiword_nps) for span, confidence in found if span in judged)


def calibrate(results: Iterable[Outcome], bins: int = 10) -> Calibration | None:
    """Bins of equal width. None if no NP has a confidence."""
    groups = defaultdict(list)
    for confidence, right in results:
        groups[min(int(confidence * bins), bins - 1)].append((confidence, right))
    if not groups:
        return None
    curve = tuple(
        Bin(
            index / bins,
            (index + 1) / bins,
            fmean(c for c, _ in group),
            fmean(r for _, r in group),
            len(group),
        )
        for index, group in sorted(groups.items())
    )
    gaps = [abs(each.confidence - each.accuracy) for each in curve]
    return Calibration(fmean(gaps, [each.size for each in curve]), curve)
