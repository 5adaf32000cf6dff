"""Looking past the greedy parse: where the model was in doubt, the loop also runs with another tag."""

from collections.abc import Sequence
from heapq import nlargest

from nestnp.core.merge import Merge, run_merges
from nestnp.core.sentence import TAGS, Span
from nestnp.models.engine import Batch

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
    best = dict(enumerate(merges))
    finish(batch, list(best.items()))
    short = (pair for pair in best.items() if batch.tries and pair[1].segments[-1][1] <= LONGEST)
    others = [
        (index, other) for index, merge in short for other in branches(merge, batch.tries, WORTH_TRYING)
    ]
    finish(batch, others)
    if others := [(index, other) for index, other in others if other.built != best[index].built]:
        rivals = [*((index, best[index]) for index in dict(others)), *others]
        best.update(reversed(_ranked(batch, rivals)))
    return list(best.values())


def alternatives(batch: Batch, best: Merge, count: int) -> list[Merge]:
    """Merges of the batch's one sentence that differ from `best` and each other in their NPs, best first."""
    others = [(0, other) for other in branches(best, 6 * count, 0)]
    finish(batch, others)
    distinct = {_nps(best): best}
    for _, merge in _ranked(batch, others):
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


def _ranked(batch: Batch, merges: Sequence[tuple[int, Merge]]) -> list[tuple[int, Merge]]:
    """Best first. The loop obeys a given tag even where it splits parentheses, so such a try is dropped."""
    merges = [(index, merge) for index, merge in merges if all(map(merge.allows_np, _nps(merge)))]
    scores = batch.score(merges) if merges else []
    return [merges[at] for at in sorted(range(len(merges)), key=lambda at: -scores[at])]


def _nps(merge: Merge) -> frozenset[Span]:
    return frozenset(span for span, tag in merge.built.items() if tag == "NP")
