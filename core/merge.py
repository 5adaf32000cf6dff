"""The one merge loop. Engines and the oracle only supply probabilities for the pipes."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import log

from nestnp.core.errors import NestnpError
from nestnp.core.sentence import TAGS, Span, Step, Tag, first_crossing, runs

Probabilities = Sequence[Sequence[float]]  # for each pipe: NP, R, D
NP, R, D = range(3)
CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Constraints:
    """What a parse must respect. Where a given pipe tag disagrees with a span, the span wins."""

    np: frozenset[Span] = frozenset()  # must be NPs
    other: frozenset[Span] = frozenset()  # must be phrases, but not NPs
    not_np: frozenset[Span] = frozenset()  # may be another phrase, or none
    only_these_nps: bool = False  # no NP beyond `np`
    # (step from 0, index of the word after the pipe) -> tag
    pipes: Mapping[tuple[int, int], Tag] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("np", "other", "not_np"):
            object.__setattr__(self, name, frozenset((start, end) for start, end in getattr(self, name)))
        if clash := self.np & (self.other | self.not_np):
            raise NestnpError(f"The span {min(clash)} cannot both be an NP and not be one.")
        if pair := first_crossing(self.np | self.other):
            raise NestnpError(f"The required spans {pair[0]} and {pair[1]} cross. Phrases must nest.")

    def allows_np(self, span: Span) -> bool:
        return span in self.np or not (self.only_these_nps or span in self.not_np or span in self.other)


class Merge:
    """One sentence on its way from words to a tree.

    With `force`, a step whose pipes are all `D` merges at the likeliest pipe; without it the
    loop stops with a forest, as in the paper. `pairs` are the word indices of matching parentheses:
    unless it is asked for, no NP holds just one of a pair.
    """

    def __init__(
        self,
        length: int,
        constraints: Constraints | None = None,
        *,
        force: bool = True,
        pairs: Sequence[Span] = (),
    ) -> None:
        self.constraints = constraints or Constraints()
        self.force, self.pairs = force, pairs
        self.segments: tuple[Span, ...] = tuple((word, word + 1) for word in range(length))
        self.steps: list[Step] = []
        self.built: dict[Span, Tag] = {}
        self.done = length < 2
        required = self.constraints.np | self.constraints.other
        if outside := [span for span in required if not 0 <= span[0] < span[1] <= length]:
            raise NestnpError(f"The required span {outside[0]} lies outside the sentence's {length} words.")
        self._pending = {span for span in required if span[1] - span[0] > 1}

    def advance(self, probabilities: Probabilities) -> None:
        """Take one step."""
        given = self._given_tags()
        wanted = [given.get(pipe) or _best(row) for pipe, row in enumerate(probabilities)]
        _isolate_given(wanted, given)
        if self.pairs:
            self._keep_pairs_whole(wanted, probabilities, given)
        merges = {}
        for run in self._allowed_runs(wanted):
            if tag := self._label(run, probabilities, given):
                merges[run] = tag
        forced = not merges and bool(self.force or self._pending)
        if forced:
            merges = self._forced_merge(probabilities, given)
        pipes: list[Tag] = ["D"] * len(wanted)
        for (first, last), tag in merges.items():
            pipes[first:last] = [tag] * (last - first)
        self._apply(Step(self.segments, tuple(pipes), probabilities, forced and bool(merges)))
        self.done = len(self.segments) == 1 or not (merges or forced)

    def allows_np(self, span: Span) -> bool:
        return span in self.constraints.np if self._split_pairs(span) else self.constraints.allows_np(span)

    def branch(self, step: int, tags: Mapping[tuple[int, int], Tag]) -> "Merge":
        """This merge as it stood before a step, with more pipes' tags given and later ones forgotten."""
        earlier = {place: tag for place, tag in self.constraints.pipes.items() if place[0] <= step}
        constraints = replace(self.constraints, pipes=earlier | dict(tags))
        other = Merge(self.segments[-1][1], constraints, force=self.force, pairs=self.pairs)
        for taken in self.steps[:step]:
            other._apply(taken)
        other.done = self.done and step >= len(self.steps)
        return other

    def log_probability(self) -> float:
        """Of the tags as applied."""
        tagged = (zip(step.probabilities or (), step.pipes, strict=False) for step in self.steps)
        return sum(log(row[TAGS.index(tag)] + 1e-12) for pipes in tagged for row, tag in pipes)

    def _apply(self, step: Step) -> None:
        self.steps.append(step)
        self.built.update(step.merges())
        self._pending -= self.built.keys()
        kept = (right[0] for right, tag in zip(step.segments[1:], step.pipes, strict=True) if tag == "D")
        cuts = [0, *kept, step.segments[-1][1]]
        self.segments = tuple(pairwise(cuts))

    def _span(self, run: Span) -> Span:
        return self.segments[run[0]][0], self.segments[run[1]][1]

    def _given_tags(self) -> dict[int, Tag]:
        if not self.constraints.pipes:
            return {}
        keys = enumerate((len(self.steps), start) for start, _ in self.segments[1:])
        return {pipe: self.constraints.pipes[key] for pipe, key in keys if key in self.constraints.pipes}

    def _split_pairs(self, span: Span) -> list[Span]:
        return [
            pair for pair in self.pairs if (span[0] <= pair[0] < span[1]) != (span[0] <= pair[1] < span[1])
        ]

    def _segment_of(self, word: int) -> int:
        return bisect_right(self.segments, word, key=lambda segment: segment[0]) - 1

    def _keep_pairs_whole(
        self, wanted: list[Tag], probabilities: Probabilities, given: Mapping[int, Tag]
    ) -> None:
        """In a run that would be an NP, a lone parenthesis waits, and the rest goes ahead without it."""
        todo = [(first, last) for first, last in runs(wanted) if _likelier_np(probabilities[first:last])]
        while todo:
            first, last = run = todo.pop()
            split = self._split_pairs(self._span(run))
            if not split or self._span(run) in self._pending or any(pipe in given for pipe in range(*run)):
                continue
            lone = next(at for at in map(self._segment_of, split[0]) if first <= at <= last)
            for pipe in range(max(lone - 1, first), min(lone + 1, last)):
                wanted[pipe] = "D"
            todo += [piece for piece in ((first, lone - 1), (lone + 1, last)) if piece[0] < piece[1]]

    def _with_partners(self, run: Span) -> Span:
        while split := self._split_pairs(self._span(run)):
            run = min(run[0], self._segment_of(split[0][0])), max(run[1], self._segment_of(split[0][1]))
        return run

    def _allowed_runs(self, wanted: list[Tag]) -> list[Span]:
        """Cut runs at the edges of required spans. A piece outside such a span waits until it is built."""
        if not self._pending:
            return list(runs(wanted))
        starts, ends = {span[0] for span in self._pending}, {span[1] for span in self._pending}
        edges = starts | ends
        tags = [
            "D" if right[0] in edges else tag for right, tag in zip(self.segments[1:], wanted, strict=True)
        ]
        allowed = []
        for first, last in runs(tags):
            start, end = span = self._span((first, last))
            waits_left = start in ends and wanted[first - 1] != "D"
            waits_right = end in starts and wanted[last] != "D"
            if span in self._pending or not (waits_left or waits_right):
                allowed.append((first, last))
        return allowed

    def _label(self, run: Span, probabilities: Probabilities, given: Mapping[int, Tag]) -> Tag | None:
        """The tag of a run's phrase, or None if it may not be an NP and is unlikely to be anything else."""
        span = self._span(run)
        if span in self._pending:
            return "NP" if span in self.constraints.np else "R"
        if given and (chosen := next((given[pipe] for pipe in range(*run) if pipe in given), None)):
            return chosen if self.constraints.allows_np(span) else "R"
        rows = probabilities[run[0] : run[1]]
        if not _likelier_np(rows):
            return "R"
        if self.allows_np(span):
            return "NP"
        return "R" if _total(rows, R) > _total(rows, D) else None

    def _forced_merge(self, probabilities: Probabilities, given: Mapping[int, Tag]) -> dict[Span, Tag]:
        """The shortest required span that is left, or else the likeliest pipe that is not given as `D`."""
        if self._pending:
            start, end = span = min(self._pending, key=lambda span: (span[1] - span[0], span))
            inside = [index for index, segment in enumerate(self.segments) if start <= segment[0] < end]
            if any(given.get(pipe) == "D" for pipe in inside[:-1]):
                return {}
            return {(inside[0], inside[-1]): "NP" if span in self.constraints.np else "R"}
        options = {}
        for pipe, row in enumerate(probabilities):
            if given.get(pipe) != "D":
                options[pipe] = row[R] + row[NP] * self.constraints.allows_np(self._span((pipe, pipe + 1)))
        if not options:
            return {}
        pipe = max(options, key=options.__getitem__)
        run = self._with_partners((pipe, pipe + 1))
        run = (pipe, pipe + 1) if any(other in given for other in range(*run)) else run
        start, end = span = self._span(run)
        is_np = (
            _likelier_np([probabilities[pipe]])
            and self.allows_np(span)
            and (start, end - 1) not in self.pairs
        )
        return {run: "NP" if is_np else "R"}


def bracket_pairs(words: Sequence[str]) -> list[Span]:
    pairs, opened = [], []
    for index, word in enumerate(words):
        if word in CLOSING:
            opened.append(index)
        elif opened and word == CLOSING[words[opened[-1]]]:
            pairs.append((opened.pop(), index))
    return pairs


# Gets the unfinished sentences, each as its place in the batch and its segments.
Tagger = Callable[[Sequence[tuple[int, Sequence[Span]]]], Sequence[Probabilities]]


def run_merges(merges: Sequence[Merge], tagger: Tagger) -> None:
    """Step a batch of sentences together until all are done."""
    while active := [(index, merge.segments) for index, merge in enumerate(merges) if not merge.done]:
        for (index, _), probabilities in zip(active, tagger(active), strict=True):
            merges[index].advance(probabilities)


def _best(row: Sequence[float]) -> Tag:
    return TAGS[D if row[D] >= max(row[NP], row[R]) else NP if row[NP] >= row[R] else R]


def _total(rows: Probabilities, tag: int) -> float:
    return sum(log(max(row[tag], 1e-30)) for row in rows)


def _likelier_np(rows: Probabilities) -> bool:
    return _total(rows, NP) >= _total(rows, R)


def _isolate_given(tags: list[Tag], given: Mapping[int, Tag]) -> None:
    """A pipe given as `NP` must not relabel a neighbouring run of `R`, or the reverse: that run waits."""
    for pipe, tag in given.items():
        for direction in (-1, 1) if tag != "D" else ():
            other = pipe + direction
            while 0 <= other < len(tags) and tags[other] == tag:
                other += direction
            while 0 <= other < len(tags) and tags[other] != "D" and other not in given:
                tags[other] = "D"
                other += direction
