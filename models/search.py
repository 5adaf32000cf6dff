"""Looking past the greedy parse: where the model was in doubt, the loop also runs with another tag."""

from collections.abc import Sequence
from heapq import nlargest

from nestnp.core.merge import Merge, run_merges
from nestnp.core.sentence import TAGS, Span
from nestnp.models.engine import Batch

ROUNDS = 2
WORTH_TRYING = 0.1  # the least probability of a tag that was not applied
LONGEST = 150  # words; beyond this one pipe is too small a part of the tree to be worth a second parse


def finish(batch: Batch, merges: Sequence[tuple[int, Merge]]) -> None:
    """Run each merge to its end. The number beside it is its sentence's place in the batch."""
    run_merges(
        [merge for _, merge in merges],
        lambda now: batch.tag_pipes([(merges[at][0], segments) for at, segments in now]),
    )


def search(batch: Batch, merges: Sequence[Merge]) -> list[Merge]:
    """The best finished merge that is found for each of the batch's sentences."""
    best = list(merges)
    finish(batch, list(enumerate(best)))
    improved = [index for index, merge in enumerate(best) if batch.tries and merge.segments[-1][1] <= LONGEST]
    for _ in range(ROUNDS):
        others = [(i, other) for i in improved for other in branches(best[i], batch.tries, WORTH_TRYING)]
        finish(batch, others)
        others = [(index, other) for index, other in others if other.built != best[index].built]
        if not others:
            break
        rivals = [*((index, best[index]) for index in dict(others)), *others]
        leading: dict[int, tuple[float, Merge]] = {}
        for (index, merge), score in zip(rivals, batch.score(rivals), strict=True):
            if index not in leading or score > leading[index][0]:
                leading[index] = score, merge
        improved = [index for index, (_, merge) in leading.items() if merge is not best[index]]
        for index in improved:
            best[index] = leading[index][1]
    return best


def alternatives(batch: Batch, best: Merge, count: int) -> list[Merge]:
    """Merges of the batch's one sentence that differ from `best` and each other in their NPs, best first."""
    others = [(0, other) for other in branches(best, 6 * count, 0)]
    if not others:
        return []
    finish(batch, others)
    distinct = {_nps(best): best}
    for _, (_, merge) in sorted(zip(batch.score(others), others, strict=True), key=lambda pair: -pair[0]):
        distinct.setdefault(_nps(merge), merge)
    return list(distinct.values())[1 : count + 1]


def branches(merge: Merge, count: int, least: float) -> list[Merge]:
    """The merge with one pipe's tag changed, for the likeliest tags that it did not apply."""
    doubts = (
        (chance, number, start, tag)
        for number, step in enumerate(merge.steps)
        for row, applied, (start, _) in zip(
            step.probabilities or (), step.pipes, step.segments[1:], strict=False
        )
        if row[TAGS.index(applied)] < 1 - least
        for chance, tag in zip(row, TAGS, strict=True)
        if tag != applied and chance > least
    )
    return [merge.branch(number, {(number, start): tag}) for _, number, start, tag in nlargest(count, doubts)]


def _nps(merge: Merge) -> frozenset[Span]:
    return frozenset(span for span, tag in merge.built.items() if tag == "NP")
