"""An epoch's training examples: gold steps with their tags, in batches of similar length."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from nestnp.core.oracle import follow, oracle_steps, pipe_tags, ready_phrases
from nestnp.core.sentence import Sentence, Step
from nestnp.models.paper import with_pipes
from nestnp.models.subwords import Subwords, normalise
from nestnp.training.augment import augment
from nestnp.training.settings import Settings


class Example(NamedTuple):
    """What the encoder reads once, and the steps that are learnt from it."""

    sentence: Sentence
    tokens: list[str]
    steps: Sequence[Step]


def gold_steps(sentence: Sentence, settings: Settings, random: Random) -> Sequence[Step]:
    """The oracle's steps or, half the time, what the oracle would do at each point of another right order.

    Constraints and what-if lead a model off the oracle's path, and it has to be at home there.
    """
    if not settings.shuffle_merges or settings.order != "ready" or random.random() < 0.5:
        return oracle_steps(sentence, settings.order)
    gold = sentence.merges
    taken = follow(
        sentence, lambda ready: [s for s in ready if random.random() < 0.7] or [random.choice(ready)]
    )
    states = (step.segments for step in taken)
    return [Step(state, tuple(pipe_tags(gold, state, ready_phrases(gold, state)))) for state in states]


def make_examples(sentence: Sentence, settings: Settings, random: Random) -> Iterator[Example]:
    sentence = augment(sentence, random) if settings.augment else sentence
    steps = gold_steps(sentence, settings, random)
    if settings.engine == "fast":
        yield Example(sentence, normalise(sentence.words), steps)
        return
    if not steps:
        steps = [Step(((0, 1),), ())] if len(sentence.words) == 1 else []
    elif settings.steps_per_sentence and len(steps) > settings.steps_per_sentence:
        # Every step costs a pass of the encoder, and one with more pipes teaches more.
        steps = random.choices(steps, [len(step.pipes) for step in steps], k=settings.steps_per_sentence)
    for step in steps:
        yield Example(sentence, with_pipes(sentence.words, step.segments), [step])


def make_batches(
    sentences: Sequence[Sentence], settings: Settings, subwords: Subwords, epoch: int
) -> list[list[Example]]:
    """The same for a given seed and epoch, so that a resumed run goes on where it stopped."""
    random = Random(f"{settings.seed} {epoch}")
    examples = [example for sentence in sentences for example in make_examples(sentence, settings, random)]
    random.shuffle(examples)
    examples.sort(key=lambda example: sum(len(subwords.pieces(token)) for token in example.tokens))
    if size := settings.batch_examples:
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]
    else:
        # A small corpus gets smaller batches, or it would have too few updates.
        words = sum(len(example.tokens) for example in examples)
        batches = list(in_parts(examples, min(settings.batch_words, max(words // 25, 40))))
    random.shuffle(batches)
    return batches


def in_parts(examples: Sequence[Example], tokens: int) -> Iterator[list[Example]]:
    part: list[Example] = []
    size = 0
    for example in examples:
        part.append(example)
        size += len(example.tokens)
        if size >= tokens:
            yield part
            part, size = [], 0
    if part:
        yield part
