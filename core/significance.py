"""Is one model really better than another? A paired bootstrap over sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nestnp.core.errors import NestnpError
from nestnp.core.metrics import Counts, Score, SentenceScores, summarise

LEVEL = 0.05
MIN_SENTENCES = 10  # resampling fewer says nothing about chance
CHUNK = 500  # resamples held in memory at once


class Significance(NamedTuple):
    gain: float  # the second model's F1 less the first's
    low: float  # the gain's 95% interval
    high: float
    p: float  # two-sided
    sentences: int

    @property
    def significant(self) -> bool:
        return self.p < LEVEL and self.sentences >= MIN_SENTENCES


def compare(first: Sequence[SentenceScores], second: Sequence[SentenceScores]) -> dict[str, Significance]:
    """The test of each metric that both parsers have."""
    shared = summarise(second)
    return {name: paired_bootstrap(first, second, name) for name in summarise(first) if name in shared}


def paired_bootstrap(
    first: Sequence[SentenceScores], second: Sequence[SentenceScores], metric: str = "multiword"
) -> Significance:
    """The test of one metric, from two parsers' scores on the same sentences."""
    before, after = ([getattr(each, metric) or Counts() for each in side] for side in (first, second))
    return bootstrap(before, after)


def bootstrap(
    first: Sequence[Counts | Score], second: Sequence[Counts | Score], samples: int = 10_000, seed: int = 0
) -> Significance:
    """Resample the sentences, the same ones for both models.

    `p` is the share of resamples whose gain is at least as far from the real gain as zero is.
    """
    if not first or len(first) != len(second):
        raise NestnpError("A paired test needs both models' scores on the same sentences.")
    rows = np.array([(*_ratio(a), *_ratio(b)) for a, b in zip(first, second, strict=True)])
    gain = float(_gain(rows.sum(axis=0)))
    # Most sentences share their figures with others, so draw how often each distinct row comes up.
    distinct, frequency = np.unique(rows, axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    sizes = (min(CHUNK, samples - done) for done in range(0, samples, CHUNK))
    draws = (random.multinomial(len(rows), frequency / len(rows), size) for size in sizes)
    gains = np.concatenate([_gain(draw @ distinct) for draw in draws])
    low, high = np.percentile(gains, [100 * LEVEL / 2, 100 - 100 * LEVEL / 2])
    extreme = int(np.sum(np.abs(gains - gain) >= abs(gain) - 1e-9))
    return Significance(gain, float(low), float(high), (extreme + 1) / (samples + 1), len(rows))


def _ratio(value: Counts | Score) -> tuple[float, float]:
    """A sentence's share of the numerator and the denominator of the corpus F1."""
    return (200.0 * value.right, value.gold + value.predicted) if isinstance(value, Counts) else (value.f1, 1)


def _gain(sums: np.ndarray) -> np.ndarray:
    above, below = sums[..., 0::2], sums[..., 1::2]
    f1 = np.where(below > 0, above / np.maximum(below, 1), 100.0)
    return f1[..., 1] - f1[..., 0]
