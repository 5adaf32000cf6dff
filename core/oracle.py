"""Gold steps: the merge loop, driven by a known tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from nestnp.core.merge import Merge
from nestnp.core.sentence import TAGS, Sentence, Span, Step, Tag

# Merge every phrase whose children are complete, or only the shortest of them, as the paper does.
Order = Literal["ready", "shortest"]
CERTAIN = {tag: tuple(float(tag == other) for other in TAGS) for tag in TAGS}


def ready_phrases(gold: Mapping[Span, Tag], segments: Sequence[Span]) -> list[Span]:
    """The gold phrases that are not built yet and have no unbuilt phrase inside them."""
    starts, ends, built = {s[0] for s in segments}, {s[1] for s in segments}, set(segments)
    left = [span for span in gold if span[0] in starts and span[1] in ends and span not in built]
    left.sort(key=lambda span: (span[0], -span[1]))
    return [
        span for span, after in zip(left, [*left[1:], None], strict=False) if not after or after[0] >= span[1]
    ]


def pipe_tags(gold: Mapping[Span, Tag], segments: Sequence[Span], phrases: Sequence[Span]) -> list[Tag]:
    """The tags that merge these phrases and nothing else."""
    inside = {word: gold[span] for span in phrases for word in range(span[0] + 1, span[1])}
    return [inside.get(start, "D") for start, _ in segments[1:]]


def shortest(phrases: list[Span]) -> list[Span]:
    length = min(end - start for start, end in phrases)
    return [span for span in phrases if span[1] - span[0] == length]


def follow(sentence: Sentence, choose: Callable[[list[Span]], list[Span]]) -> tuple[Step, ...]:
    """Build the sentence's phrases, at each step those that `choose` picks from the ready ones."""
    merge = Merge(len(sentence.words), force=False)
    while not merge.done and (ready := ready_phrases(sentence.merges, merge.segments)):
        merge.advance([CERTAIN[tag] for tag in pipe_tags(sentence.merges, merge.segments, choose(ready))])
    return tuple(Step(step.segments, step.pipes) for step in merge.steps)


def oracle_steps(sentence: Sentence, order: Order = "ready") -> tuple[Step, ...]:
    """The steps that build exactly the sentence's phrases."""
    return follow(sentence, shortest if order == "shortest" else list)


def with_steps(sentence: Sentence) -> Sentence:
    """The sentence with its own steps if it has any, else the oracle's. Partial gold has none."""
    if sentence.steps or sentence.known != "tree":
        return sentence
    return replace(sentence, steps=oracle_steps(sentence))
