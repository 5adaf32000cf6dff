"""Likely errors in the gold: NPs that a model is sure about, and words bracketed in two ways."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nestnp.core.calibration import confidences
from nestnp.core.error_kinds import Error
from nestnp.core.metrics import contains
from nestnp.core.sentence import Sentence, Span

SURE = 0.9
LONGEST = 20  # words; longer NPs recur only in copied sentences, where their parts show the difference


class Occurrence(NamedTuple):
    sentence: int  # an index into the sentences given
    span: Span


class Variation(NamedTuple):
    """The same words, with each way of bracketing them, the commonest first."""

    words: str
    readings: tuple[tuple[str, tuple[Occurrence, ...]], ...]

    @property
    def places(self) -> list[Occurrence]:
        return [place for _, places in self.readings for place in places]


def disagreement(predicted: Sentence, error: Error) -> float | None:
    """The model's confidence in its side of an error: that of its least sure NP there."""
    known = confidences(predicted)
    return min((known[span] for span in error.extra if span in known), default=None)


def bracket(sentence: Sentence, window: Span, spans: Iterable[Span] | None = None) -> str:
    """The window's words, with brackets around the multiword NPs inside it, or around the given spans."""
    words = list(sentence.words[window[0] : window[1]])
    for start, end in sentence.multiword_nps if spans is None else spans:
        if contains(window, (start, end)):
            words[start - window[0]] = "[" + words[start - window[0]]
            words[end - 1 - window[0]] += "]"
    return " ".join(words)


def find_variations(sentences: Sequence[Sentence]) -> list[Variation]:
    """Words that are bracketed in two ways, those with the clearest majority first.

    Either they are an NP each time but differ inside, or they are an NP only sometimes, though the word
    before and the word after are the same. Letter case is ignored.
    """
    found = list(_inner_variations(sentences))
    reported = defaultdict(list)
    for place in (place for variation in found for place in variation.places):
        reported[place.sentence].append(place.span)
    found += [
        variation
        for variation in _outer_variations(sentences)
        if not all(any(contains(np, span) for np in reported[index]) for index, span in variation.places)
    ]
    return sorted(found, key=lambda variation: (-len(variation.readings[0][1]), variation.words))


Readings = dict[frozenset[Span], list[Occurrence]]


def _inner_variations(sentences: Sequence[Sentence]) -> Iterator[Variation]:
    seen: dict[tuple[str, ...], Readings] = defaultdict(lambda: defaultdict(list))
    for index, sentence, words in _annotated(sentences):
        for start, end in sorted(sentence.multiword_nps):
            if 2 < end - start <= LONGEST:
                inner = (np for np in sentence.multiword_nps if contains((start, end), np))
                shape = frozenset((np[0] - start, np[1] - start) for np in inner)
                seen[words[start + 1 : end + 1]][shape].append(Occurrence(index, (start, end)))
    for key, readings in seen.items():
        if len(readings) > 1 and not _explained_by_a_part(len(key), readings):
            yield _variation(sentences, readings)


def _explained_by_a_part(length: int, readings: Readings) -> bool:
    """All the differences lie in a smaller NP that the readings share, which is reported by itself."""
    shared = frozenset.intersection(*readings)
    differing = frozenset.union(*readings) - shared
    return all(any(contains(part, span) for part in shared - {(0, length)}) for span in differing)


def _outer_variations(sentences: Sequence[Sentence]) -> Iterator[Variation]:
    seen: dict[tuple[str, ...], Readings] = {}
    lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)  # by the first three words of a key
    for _, sentence, words in _annotated(sentences):
        for start, end in sentence.multiword_nps:
            if end - start <= LONGEST:
                seen[words[start : end + 2]] = defaultdict(list)
                lengths[words[start : start + 3]].add(end - start)
    for index, sentence, words in _annotated(sentences):
        for start in range(len(sentence.words)):
            for length in lengths.get(words[start : start + 3], ()):
                key, end = words[start : start + length + 2], start + length
                if len(key) == length + 2 and key in seen:
                    shape = frozenset([(0, length)] if (start, end) in sentence.multiword_nps else [])
                    seen[key][shape].append(Occurrence(index, (start, end)))
    return (_variation(sentences, readings, context=1) for readings in seen.values() if len(readings) > 1)


def _annotated(sentences: Sequence[Sentence]) -> Iterator[tuple[int, Sentence, tuple[str, ...]]]:
    """The sentences whose NPs are all known, with their words in lower case and padded at both ends."""
    for index, sentence in enumerate(sentences):
        if sentence.known in ("tree", "nps"):
            yield index, sentence, ("", *map(str.lower, sentence.words), "")


def _variation(sentences: Sequence[Sentence], readings: Readings, context: int = 0) -> Variation:
    shown = []
    for shape, places in sorted(readings.items(), key=lambda reading: (-len(reading[1]), reading[1][0])):
        sentence, (start, end) = sentences[places[0].sentence], places[0].span
        window = max(start - context, 0), min(end + context, len(sentence.words))
        shown.append((bracket(sentence, window, [(start + a, start + b) for a, b in shape]), tuple(places)))
    return Variation(bracket(sentence, window, []), tuple(shown))
