"""A student's attempt at one sentence: the steps that they tag, with feedback, hints and a score."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, cast

from nestnp.core.diff import judge_step
from nestnp.core.errors import NestnpError
from nestnp.core.merge import Merge
from nestnp.core.metrics import Counts, contains
from nestnp.core.oracle import CERTAIN, ready_phrases
from nestnp.core.sentence import OTHER, TAGS, Phrase, Sentence, Span, Step, Tag

HINT = "hint"  # a move is this, or a step's tags, such as "NP D R"


class Feedback(NamedTuple):
    kind: Literal["start", "right", "wrong", "hint"]
    lines: tuple[str, ...] = ()  # plain text, which quotes the sentence
    pipes: tuple[int, ...] = ()  # the pipes of the current step that it is about


class Attempt:
    """All that follows from a list of moves. A right step is merged; a wrong one has to be tried again."""

    def __init__(self, answer: Sentence, moves: Iterable[str] = ()) -> None:
        self.answer = answer
        self.moves: list[str] = []
        self.feedback = Feedback("start")
        self.mistakes: list[str] = []  # the reason for each wrong try
        self.hints = 0
        self.step_hints = 0  # taken at the current step: the first is a nudge, the second an answer
        self._merge = Merge(len(answer.words), force=False)
        self._missed: set[Span] = set()
        self._invented: set[Span] = set()
        for move in moves:
            self.play(move)

    @property
    def segments(self) -> tuple[Span, ...]:
        return self._merge.segments

    @property
    def done(self) -> bool:
        return self._merge.done

    @property
    def sentence(self) -> Sentence:
        """What the student has built so far, and nothing of the answer."""
        phrases = tuple(Phrase(*span, tag) for span, tag in self._merge.built.items())
        steps = tuple(Step(step.segments, step.pipes) for step in self._merge.steps)
        words = Sentence(self.answer.words, text=self.answer.text, offsets=self.answer.offsets)
        return replace(words, phrases=phrases, steps=steps, nouns_known=False)

    @property
    def counts(self) -> Counts:
        """As for a model's `multiword` score, from first tries: a corrected or revealed NP is not found."""
        right = len(self.answer.multiword_nps & self._merge.built.keys() - self._missed)
        return Counts(right, len(self.answer.multiword_nps), right + len(self._invented))

    def play(self, move: str) -> None:
        if self.done:
            raise NestnpError("This exercise is finished.")
        self.feedback = self._hint() if move == HINT else self._step(self._read_tags(move))
        self.moves.append(move)

    def _read_tags(self, move: str) -> list[Tag]:
        tags, pipes = move.split(), len(self.segments) - 1
        if len(tags) != pipes or not set(tags) <= set(TAGS):
            raise NestnpError(f"This step needs one of NP, R and D for each of its {pipes} pipes.")
        if set(tags) == {"D"}:
            raise NestnpError("A step removes at least one pipe. Tag one NP or R.")
        return cast(list[Tag], tags)

    def _step(self, tags: Sequence[Tag]) -> Feedback:
        if faults := judge_step(self.answer, self.segments, tags):
            self.mistakes.append(faults[0].reason)
            self._missed.update(fault.lost for fault in faults if fault.lost)
            self._invented.update(fault.built for fault in faults if fault.built and fault.kind == "extra")
            blamed = sorted({pipe for fault in faults for pipe in fault.pipes})
            return Feedback("wrong", tuple(fault.reason for fault in faults), tuple(blamed))
        self._merge.advance([CERTAIN[tag] for tag in tags])
        self.step_hints = 0
        merges = self._merge.steps[-1].merges()
        return Feedback("right", tuple(_why_right(self.answer, span) for span, _ in merges))

    def _hint(self) -> Feedback:
        answer = self.answer
        self.hints += self.step_hints < 2
        self.step_hints += 1
        if not (waiting := answer.multiword_nps - self._merge.built.keys()):
            every_pipe = tuple(range(len(self.segments) - 1))
            return Feedback("hint", ("Every NP is built. Tag the pipes that are left R.",), every_pipe)
        ready = ready_phrases(answer.merges, self.segments)
        useful = [span for span in ready if any(contains(np, span) for np in waiting)]
        start, end = span = min(useful, key=lambda span: (answer.merges[span] != "NP", span))
        tag = answer.merges[span]
        if self.step_hints == 1 and tag == "NP":
            return Feedback("hint", (f"An NP about “{_head(answer, span)}” can be built now.",))
        if self.step_hints == 1:
            return Feedback("hint", (f"A phrase that is not an NP starts at “{answer.words[start]}”.",))
        self._missed.add(span)
        pipes = tuple(pipe for pipe, (cut, _) in enumerate(self.segments[1:]) if start < cut < end)
        return Feedback("hint", (f"Merge “{answer.text_of(span)}” with {tag}.",), pipes)


def _why_right(answer: Sentence, span: Span) -> str:
    text = f"“{answer.text_of(span)}”"
    if span in answer.multiword_nps:
        nps = answer.noun_phrases
        inner = [f"“{np.text}”" for np in nps if np.parent is not None and nps[np.parent].span == span]
        if inner:
            return f"{text} is an NP, with {' and '.join(inner)} nested in it."
        return f"{text} is an NP about “{_head(answer, span)}”."
    if span == (0, len(answer.words)):
        return "The last pipe is gone, and the sentence is one tree."
    if label := next((phrase.label for phrase in answer.phrases if phrase.span == span), None):
        return f"{text} is a phrase{'' if label == OTHER else f' ({label})'}, but not an NP."
    return f"{text} is not a phrase in the answer, but it breaks no NP, so it is accepted."


def _head(answer: Sentence, span: Span) -> str:
    return next(np.head for np in answer.noun_phrases if np.span == span)
