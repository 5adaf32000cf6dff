"""Splitting and joining words and sentences. Phrases, pins and source annotation move with the words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from nestnp.core.annotation import sources
from nestnp.core.annotation.draft import Draft, given_words
from nestnp.core.contractions import word_offsets
from nestnp.core.errors import NestnpError
from nestnp.core.formats.labels import TOP
from nestnp.core.limits import check_length
from nestnp.core.sentence import Known, Phrase, Sentence, Span

Move = Callable[[Span], Span | None]  # where a span goes, or None if it is cut through


def reword(sentence: Sentence, span: Span, words: Sequence[str]) -> Sentence:
    """Put other words in the place of a span's. A phrase with an edge inside the span is dropped."""
    start, end = span
    if not words or not all(word.strip() for word in words):
        raise NestnpError("A word cannot be empty.")
    all_words = (*sentence.words[:start], *words, *sentence.words[end:])
    check_length(len(all_words))
    move = partial(_around, span, len(words))
    nouns = [moved[1] - 1 for word in sentence.nouns if (moved := move(_word_or(span, word)))]
    text, offsets = "", tuple[Span, ...]()
    if sentence.text != " ".join(sentence.words):
        placed = _place(sentence.text_of(span), words, sentence.offsets[start][0])
        text, offsets = sentence.text, (*sentence.offsets[:start], *placed, *sentence.offsets[end:])
    # A corrected spelling keeps its part of speech.
    tags = sentence.tags[start:end] if end - start == len(words) else [""] * len(words)
    return replace(
        sentence,
        words=all_words,
        text=text,
        offsets=offsets,
        phrases=_moved(sentence.phrases, move),
        nouns=tuple(nouns),
        tags=sentence.tags and (*sentence.tags[:start], *tags, *sentence.tags[end:]),
        steps=(),
        **sources.reword(sentence, span, words),
    )


def split(sentence: Sentence, word: int) -> tuple[Sentence, Sentence]:
    """Start a new sentence at this word. Phrases across the cut are dropped."""
    if not 0 < word < len(sentence.words):
        raise NestnpError("Choose the word that starts the new sentence. It cannot be the first one.")
    halves = []
    spans = (0, word), (word, len(sentence.words))
    for (start, end), source in zip(spans, sources.split(sentence, word), strict=True):
        origin = sentence.offsets[start][0] if start else 0
        half = replace(
            sentence,
            words=sentence.words[start:end],
            text=sentence.text[origin : sentence.offsets[end - 1][1]],
            offsets=tuple((left - origin, right - origin) for left, right in sentence.offsets[start:end]),
            phrases=_moved(sentence.phrases, partial(_within, (start, end))),
            nouns=tuple(noun - start for noun in sentence.nouns if start <= noun < end),
            tags=sentence.tags[start:end],
            id=f"{sentence.id}.{word}" if start else sentence.id,
            start=sentence.start + origin,
            steps=(),
            **source,
        )
        halves.append(_rooted(half))
    return halves[0], halves[1]


def join(first: Sentence, second: Sentence) -> Sentence:
    """One sentence, which is gold only as far as both were."""
    if first.document != second.document:
        raise NestnpError("The next sentence belongs to another document, so the two cannot be joined.")
    length = len(first.words)
    check_length(length + len(second.words))
    gap = second.start - first.start - len(first.text)
    text = first.text + " " * (gap if 0 <= gap < 100 else 1)
    tags = [tag for part in (first, second) for tag in part.tags or [""] * len(part.words)]
    known: Known = max(first.known, second.known, key=get_args(Known).index)
    phrases = (*first.phrases, *_moved(second.phrases, partial(_shifted, length)))
    joined = replace(
        first,
        words=first.words + second.words,
        text=text + second.text,
        offsets=(*first.offsets, *(_shifted(len(text), span) for span in second.offsets)),
        phrases=() if known == "nothing" else phrases,
        nouns=(*first.nouns, *(noun + length for noun in second.nouns)),
        tags=tuple(tags) if any(tags) else (),
        known=known,
        nouns_known=first.nouns_known and second.nouns_known,
        model=first.model or second.model,
        steps=(),
        **sources.join(first, second),
    )
    return _rooted(joined)


def reword_draft(draft: Draft, span: Span, words: Sequence[str]) -> Draft:
    return _carried(draft, reword(draft.sentence, span, words), partial(_around, span, len(words)))


def split_draft(draft: Draft, word: int) -> tuple[Draft, Draft]:
    first, second = split(draft.sentence, word)
    draft = replace(draft, status="gold") if draft.is_gold else draft
    return (
        _carried(draft, first, partial(_within, (0, word))),
        _carried(draft, second, partial(_within, (word, len(draft.sentence.words)))),
    )


def join_drafts(first: Draft, second: Draft) -> Draft:
    """If only one of the two is gold, its phrases become pins in a draft."""
    if first.is_gold and second.is_gold:
        return Draft(join(first.sentence, second.sentence), "gold")
    first, second = (_as_pins(draft) if draft.is_gold else draft for draft in (first, second))
    length = len(first.sentence.words)
    sentence = join(*(replace(draft.sentence, known="nps") for draft in (first, second)))
    return Draft(
        replace(sentence, known="nothing"),  # so that the model is asked again
        pinned=first.pinned.union(_shifted(length, span) for span in second.pinned),
        pinned_words=first.pinned_words.union(word + length for word in second.pinned_words),
    )


def _as_pins(draft: Draft) -> Draft:
    spans = frozenset(phrase.span for phrase in draft.sentence.phrases)
    return Draft(draft.sentence, pinned=spans, pinned_words=given_words(draft.sentence))


def _carried(draft: Draft, sentence: Sentence, move: Move) -> Draft:
    words = filter(None, (move((word, word + 1)) for word in draft.pinned_words))
    return replace(
        draft,
        sentence=sentence,
        pinned=frozenset(filter(None, map(move, draft.pinned))),
        pinned_words=frozenset(start for start, end in words if end - start == 1),
    )


def _rooted(sentence: Sentence) -> Sentence:
    whole = (0, len(sentence.words))
    if sentence.known != "tree" or whole[1] == 1 or (sentence.phrases and sentence.phrases[0].span == whole):
        return sentence
    return replace(sentence, phrases=(Phrase(*whole, TOP), *sentence.phrases))


def _moved(phrases: Sequence[Phrase], move: Move) -> tuple[Phrase, ...]:
    return tuple(Phrase(*span, p.label, p.confidence) for p in phrases if (span := move(p.span)))


def _around(replaced: Span, count: int, span: Span) -> Span | None:
    start, end = replaced
    if any(start < edge < end for edge in span):
        return None
    left, right = (edge + count - (end - start) if edge >= end else edge for edge in span)
    return left, right


def _within(part: Span, span: Span) -> Span | None:
    return _shifted(-part[0], span) if part[0] <= span[0] and span[1] <= part[1] else None


def _shifted(by: int, span: Span) -> Span:
    return span[0] + by, span[1] + by


def _word_or(span: Span, word: int) -> Span:
    return span if span[0] <= word < span[1] else (word, word + 1)


def _place(text: str, words: Sequence[str], origin: int) -> list[Span]:
    """The offsets of words that stand for this piece of text."""
    offsets, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0 or len(words) == 1:
            return word_offsets(text, words, origin)
        end = start + len(word)
        offsets.append((origin + start, origin + end))
    return offsets
