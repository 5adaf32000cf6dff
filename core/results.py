"""What is kept of each scored sentence, and the tables that are made of it.

A result holds no tree, so that a million words of them fit in memory.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from nestnp.core.calibration import Calibration, Outcome, calibrate, outcomes
from nestnp.core.error_kinds import Cost, Error, find_errors, rank_kinds
from nestnp.core.evalb import COLLINS, Parameters
from nestnp.core.gold_errors import bracket, disagreement
from nestnp.core.metrics import Score, SentenceScores, score_sentence, summarise, total
from nestnp.core.sentence import Sentence, Span

Key = TypeVar("Key", int, str)
DEEPEST = 6  # deeper sentences are too few to stand alone
LENGTH_STEP, LONGEST = 10, 60
FEWEST = 10  # sentences in the last group of a scale


class Case(NamedTuple):
    """An error, with the words around it as each side brackets them."""

    error: Error
    gold: str
    predicted: str
    confidence: float | None


class Result(NamedTuple):
    text: str
    genre: str
    length: int
    depth: int  # of the gold
    scores: SentenceScores
    cases: tuple[Case, ...]
    outcomes: tuple[Outcome, ...]

    @property
    def wrong(self) -> frozenset[Span]:
        """The missing and the extra multiword NPs."""
        return frozenset(span for case in self.cases for span in case.error.spans)


class Group(NamedTuple):
    size: int
    scores: dict[str, Score]


class Change(NamedTuple):
    """What a second model does to the first one's wrong NPs in a sentence."""

    fixed: frozenset[Span]
    broken: frozenset[Span]


def assess(gold: Sentence, predicted: Sentence, parameters: Parameters = COLLINS) -> Result:
    """Score a pair from `metrics.align`, and name its errors."""
    return Result(
        text=gold.text,
        genre=gold.genre,
        length=len(gold.words),
        depth=gold.depth,
        scores=score_sentence(gold, predicted, parameters),
        cases=tuple(_case(gold, predicted, error) for error in find_errors(gold, predicted)),
        outcomes=outcomes(gold, predicted),
    )


def overall(results: Iterable[Result]) -> dict[str, Score]:
    return summarise([result.scores for result in results])


def costs(results: Sequence[Result]) -> list[Cost]:
    errors = (case.error for result in results for case in result.cases)
    return rank_kinds(errors, total(result.scores.multiword for result in results))


def calibration(results: Iterable[Result]) -> Calibration | None:
    return calibrate(outcome for result in results for outcome in result.outcomes)


def by_genre(results: Iterable[Result]) -> dict[str, Group]:
    return _group(results, lambda result: result.genre)


def by_depth(results: Iterable[Result]) -> dict[str, Group]:
    """A sentence with no NP has no depth, and is left out."""
    nested = [result for result in results if result.depth]
    return _scale(nested, lambda result: result.depth, DEEPEST, str)


def by_length(results: Iterable[Result]) -> dict[str, Group]:
    return _scale(
        list(results),
        lambda result: result.length - (result.length - 1) % LENGTH_STEP,
        LONGEST + 1,
        lambda first: f"{first}–{first + LENGTH_STEP - 1}",
    )


def change(first: Result, second: Result) -> Change:
    return Change(fixed=first.wrong - second.wrong, broken=second.wrong - first.wrong)


def _scale(
    results: Sequence[Result], key: Callable[[Result], int], most: int, name: Callable[[int], str]
) -> dict[str, Group]:
    """Groups along a scale. The last is open, and starts early if a large corpus has few so far out."""
    if len(results) >= 10 * FEWEST:
        most = min(most, sorted(map(key, results))[-FEWEST])
    groups = _group(results, lambda result: min(key(result), most))
    return {f"{value}+" if value == most else name(value): group for value, group in groups.items()}


def _group(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, Group]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return {name: Group(len(groups[name]), overall(groups[name])) for name in sorted(groups)}


def _case(gold: Sentence, predicted: Sentence, error: Error) -> Case:
    starts, ends = zip(*error.spans, strict=True)
    window = max(min(starts) - 1, 0), min(max(ends) + 2, len(gold.words))
    return Case(error, bracket(gold, window), bracket(predicted, window), disagreement(predicted, error))
