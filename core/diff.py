"""How two analyses of a sentence differ, and the step at which one left the other."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from nestnp.core.merge import Constraints
from nestnp.core.metrics import is_unknown, items
from nestnp.core.oracle import oracle_steps, pipe_tags
from nestnp.core.sentence import Sentence, Span, Step, Tag, crosses, runs

Mark = Literal["missing", "extra", "crossing"]
FaultKind = Literal["mixed", "crossing", "early", "missing", "extra", "stopped"]


class Diff(NamedTuple):
    """Each difference is in one group only, in reading order and outermost first."""

    missing: tuple[Span, ...]  # gold NPs that were not predicted
    extra: tuple[Span, ...]  # predicted NPs that are not gold, and cross no gold NP
    crossing: tuple[Span, ...]  # predicted NPs that cross a gold NP
    missing_nouns: tuple[int, ...]
    extra_nouns: tuple[int, ...]

    @property
    def marks(self) -> dict[Span, Mark]:
        groups: dict[Mark, tuple[Span, ...]] = {
            "missing": self.missing,
            "extra": self.extra,
            "crossing": self.crossing,
        }
        return {span: mark for mark, spans in groups.items() for span in spans}


class Fault(NamedTuple):
    """One reason why a step is wrong."""

    kind: FaultKind
    pipes: tuple[int, ...]  # the step's pipes that are to blame
    built: Span | None  # the phrase that they make
    lost: Span | None  # the gold NP that can no longer be built
    reason: str  # plain text, which quotes the sentence


class WrongStep(NamedTuple):
    step: int  # from 0, in `steps_of(predicted)`
    faults: tuple[Fault, ...]


def diff(gold: Sentence, predicted: Sentence, *, one_word: bool = False) -> Diff:
    """The multiword NPs and nouns that differ. `one_word` adds one-word NPs, which no metric counts."""
    wanted, found = gold.np_spans, {span for span in predicted.np_spans if not is_unknown(gold, span)}
    wrong = [span for span in _in_order(wanted ^ found) if one_word or span[1] - span[0] > 1]
    crossing = [span for span in wrong if span in found and any(crosses(span, np) for np in wanted)]
    gold_items, predicted_items = items(gold, predicted)
    return Diff(
        missing=tuple(span for span in wrong if span in wanted),
        extra=tuple(span for span in wrong if span in found and span not in crossing),
        crossing=tuple(crossing),
        missing_nouns=tuple(start for start, end in sorted(gold_items - predicted_items) if end - start == 1),
        extra_nouns=tuple(start for start, end in sorted(predicted_items - gold_items) if end - start == 1),
    )


def judge_step(
    gold: Sentence, segments: Sequence[Span], pipes: Sequence[Tag], about: Collection[Span] = ()
) -> tuple[Fault, ...]:
    """Why these tags are wrong; nothing if they are right.

    A step is wrong if it adds a wrong NP, or loses a gold NP that could still be built before it. Any
    other merge is right, whether or not the gold tree has that phrase.
    """
    waiting = [np for np in _still_to_build(gold, segments) if not about or np in about]
    if waiting and all(tag == "D" for tag in pipes):
        start, end = span = min(waiting, key=_length)
        inside = tuple(pipe for pipe, right in enumerate(segments[1:]) if start < right[0] < end)
        reason = f"Every pipe is kept, so merging stops before the NP “{gold.text_of(span)}” is built."
        return (Fault("stopped", inside, None, span, reason),)
    faults = (fault for run in runs(pipes) for fault in _judge_run(gold, waiting, segments, pipes, run))
    return tuple(fault for fault in faults if not about or (fault.lost or fault.built) in about)


def steps_of(sentence: Sentence) -> tuple[Step, ...]:
    """The model's own steps. A tree from a file has none, so it gets the oracle's, up to where it stops."""
    steps = sentence.steps or oracle_steps(sentence)
    built = [span for step in steps for span, _ in step.merges()]
    removed = {word for start, end in built for word in range(start + 1, end)}
    cuts = [word for word in range(len(sentence.words) + 1) if word not in removed]
    if len(cuts) == 2 or (steps and not any(steps[-1].merges())):
        return steps
    segments = tuple(pairwise(cuts))
    kept: tuple[Tag] = ("D",)
    return (*steps, Step(segments, kept * (len(segments) - 1)))


def first_wrong_step(gold: Sentence, predicted: Sentence, about: Collection[Span] = ()) -> WrongStep | None:
    """The earliest step that adds a wrong NP or loses a gold one. None if the multiword NPs are right.

    With `about`, only those gold and predicted NPs count.
    """
    for number, step in enumerate(steps_of(predicted)):
        # A corpus may count a label, such as WHNP, that the model builds with `R`.
        pipes = pipe_tags(predicted.merges, step.segments, [span for span, _ in step.merges()])
        if faults := judge_step(gold, step.segments, pipes, about):
            return WrongStep(number, faults)
    return None


def repair(faults: Sequence[Fault], constraints: Constraints | None = None) -> Constraints:
    """The constraints, and those that rule these faults out."""
    before = constraints or Constraints()
    lost = {fault.lost for fault in faults if fault.lost}
    wrong = {fault.built for fault in faults if fault.built and fault.kind == "extra"}
    return replace(before, np=before.np | lost, not_np=before.not_np | wrong)


def _judge_run(
    gold: Sentence, waiting: Sequence[Span], segments: Sequence[Span], pipes: Sequence[Tag], run: Span
) -> Iterator[Fault]:
    first, last = run
    span, own = (segments[first][0], segments[last][1]), tuple(range(first, last))
    text = f"“{gold.text_of(span)}”"
    if len(set(pipes[first:last])) > 1:
        reason = f"Neighbouring removed pipes make one phrase, {text}, so they all need the same tag."
        yield Fault("mixed", own, span, None, reason)
        return
    cuts = {pipe: segments[pipe][1] for pipe in own}
    # An NP is lost with the pipe at its start or its end.
    if lost := [np for np in waiting if any(cut in np for cut in cuts.values())]:
        np = min(lost, key=_length)
        blamed = tuple(pipe for pipe, cut in cuts.items() if cut in np)
        if crosses(span, np):
            reason = f"{text} cuts across the NP “{gold.text_of(np)}”, which can then never be built."
        else:
            reason = f"{text} is merged before the NP “{gold.text_of(np)}” inside it is built."
        yield Fault("crossing" if crosses(span, np) else "early", blamed, span, np, reason)
    if pipes[first] == "R" and span in gold.multiword_nps:
        yield Fault("missing", own, span, span, f"{text} is an NP, so its pipes are NP, not R.")
    elif pipes[first] == "NP" and span not in gold.multiword_nps and not is_unknown(gold, span):
        yield Fault("extra", own, span, None, f"{text} {_why_not_np(gold, span)}")


def _why_not_np(gold: Sentence, span: Span) -> str:
    if span in gold.merges:
        return "is a phrase, but not an NP."
    if around := [np for np in gold.multiword_nps if np[0] <= span[0] and span[1] <= np[1]]:
        return f"is not an NP by itself, only a part of “{gold.text_of(min(around, key=_length))}”."
    return "is not an NP."


def _still_to_build(gold: Sentence, segments: Sequence[Span]) -> list[Span]:
    starts, ends = {start for start, _ in segments}, {end for _, end in segments}
    return [np for np in _in_order(gold.multiword_nps - set(segments)) if np[0] in starts and np[1] in ends]


def _in_order(spans: frozenset[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def _length(span: Span) -> int:
    return span[1] - span[0]
