"""Variants of a gold sentence as real text has them: lower case, unsplit hyphens, no full stop."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from nestnp.core.sentence import Sentence, Span, crosses


def augment(sentence: Sentence, random: Random) -> Sentence:
    if "-" in sentence.words and random.random() < 0.4:
        sentence = join_hyphens(sentence)
    if random.random() < 0.1:
        sentence = drop_final_punctuation(sentence)
    if random.random() < 0.12:
        sentence = lower_case(sentence)
    return sentence


def lower_case(sentence: Sentence) -> Sentence:
    return replace(sentence, words=tuple(word.lower() for word in sentence.words), text="", offsets=())


def drop_final_punctuation(sentence: Sentence) -> Sentence:
    last = len(sentence.words) - 1
    if not last or sentence.words[last].strip(".!?"):
        return sentence
    return _regroup(sentence, [(word, word + 1) for word in range(last)])


def join_hyphens(sentence: Sentence) -> Sentence:
    """`well - known` as one word, wherever that cuts through no NP."""
    groups: list[Span] = []
    for index, word in enumerate(sentence.words):
        inner = word == "-" and sentence.tags[index : index + 1] == ("HYPH",)
        if (
            not inner
            or not 0 < index < len(sentence.words) - 1
            or "-" in sentence.words[index - 1 : index + 2 : 2]
        ):
            groups += [] if groups and groups[-1][1] > index else [(index, index + 1)]
        elif any(crosses((groups[-1][0], index + 2), span) for span in sentence.multiword_nps):
            groups.append((index, index + 1))
        else:
            groups[-1] = (groups[-1][0], index + 2)
    return _regroup(sentence, groups)


def _regroup(sentence: Sentence, groups: Sequence[Span]) -> Sentence:
    """Each group becomes one word. Words after the last group go, as do phrases that end inside one."""
    starts = {start: index for index, (start, _) in enumerate(groups)}
    ends = {end: index + 1 for index, (_, end) in enumerate(groups)} | {len(sentence.words): len(groups)}
    kept = {}
    for phrase in sentence.phrases:
        if phrase.start in starts and phrase.end in ends:
            start, end = starts[phrase.start], ends[phrase.end]
            collapsed = end - start == 1 and groups[start][1] - groups[start][0] > 1
            if not collapsed or phrase.label in sentence.np_labels:
                kept[start, end, phrase.label] = phrase._replace(start=start, end=end)
    # A joined word that ends a phrase is like its last part ("a mother-in-law"). Any other is a modifier.
    closing = {end - 1 for _, end, _ in kept}
    heads = [
        end - 1 if end - start == 1 or index in closing or sentence.words[end - 1].istitle() else None
        for index, (start, end) in enumerate(groups)
    ]
    return replace(
        sentence,
        words=tuple("".join(sentence.words[start:end]) for start, end in groups),
        phrases=tuple(kept.values()),
        nouns=tuple(index for index, head in enumerate(heads) if head in sentence.nouns),
        tags=tuple("JJ" if head is None else sentence.tags[head] for head in heads if sentence.tags),
        text="",
        offsets=(),
        heads=(),
        steps=(),
        source=None,
    )
