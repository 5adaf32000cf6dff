"""Reads brat's pair of files: a text, and entities as spans of its characters."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from nestnp.core import limits
from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.decoding import read_whole, split_lines
from nestnp.core.formats.files import File
from nestnp.core.formats.labels import category, is_phrase
from nestnp.core.formats.notices import count
from nestnp.core.formats.standoff import LINK, NOTE, REFERENCE, SENTENCE, TOKEN, Entity, entity
from nestnp.core.sentence import Phrase, Sentence, Source, Span
from nestnp.core.text import split_text

NOTE_KEYS = ("id", "document", "genre", "model", "known")
UNSPACED = re.compile(r"\S+")


@dataclass
class _Annotations:
    entities: dict[int, Entity] = field(default_factory=dict)  # by line
    links: list[re.Match[str]] = field(default_factory=list)
    notes: dict[str, dict[str, str]] = field(default_factory=dict)  # ours, by the id of their Sentence
    errors: list[InputError] = field(default_factory=list)


def read(lines: Iterable[str], file: str) -> Iterator[Sentence]:
    raise InputError("brat annotations need their text: a .txt file of the same name, beside the .ann.", file)


def read_pair(notes: File, text_file: File) -> Iterator[Sentence | InputError | str]:
    found = _annotations(_content(notes), notes.name)
    yield from found.errors
    text = _as_annotated(_content(text_file), found.entities.values())
    good, bad = {}, []
    for line, item in found.entities.items():
        if problem := _problem(item, text):
            bad.append(item.span[0])
            yield InputError(problem, notes.name, line)
        else:
            good[line] = _trimmed(item, text)
    words, starts = _segment(text, list(good.values()), bool(found.notes), text_file.name)
    places = [words[start][0] for start in starts]
    spoiled = {bisect_right(places, offset) - 1 for offset in bad}
    inside, links, left_out = _share_out(good, found.links, places)
    for index, (start, end) in enumerate(pairwise([*starts, len(words)])):
        entities = [good[line] for line in inside[index]]
        about: dict[str, Any] = {"id": str(index + 1)}
        for item in entities:
            about |= found.notes.get(item.id, {})
        try:
            if index not in spoiled:
                yield _sentence(text, words[start:end], entities, links[index], about)
        except InvalidSentence as error:
            yield InputError(str(error), notes.name, min(inside[index], default=None))
    if left_out:
        yield f"{notes.name}: left out {count(left_out, 'annotation')} that no one sentence holds."
    if words and not found.notes and not any(map(_is_phrase, good.values())):
        yield f"{notes.name} has no entities of the type NP, so its sentences count as having none."


def _content(file: File) -> str:
    assert file.open
    with file.open() as stream:
        return read_whole(stream, file.name)


def _annotations(content: str, file: str) -> _Annotations:
    found = _Annotations()
    for number, line in enumerate(split_lines([content], file), 1):
        line = line.strip()
        if item := entity(line):
            found.entities[number] = item
        elif note := NOTE.fullmatch(line):
            if (about := _about(note[2])) is None:
                found.errors.append(InputError("This nestnp note is damaged. Remove it.", file, number))
            found.notes[note[1]] = about or {}
        elif link := LINK.fullmatch(line):
            found.links.append(link)
        elif line and not line.startswith("#"):
            problem = "This is no brat annotation. An NP is written as T1, a tab, NP 0 7, a tab and its text."
            found.errors.append(InputError(problem, file, number))
    return found


def _about(note: str) -> dict[str, str] | None:
    try:
        about = {key: value.encode().decode() for key, value in json.loads(note).items() if key in NOTE_KEYS}
    except (ValueError, AttributeError, RecursionError):
        return None
    return about if about.get("known", "nps") in ("nps", "minimal", "nothing") else None


def _as_annotated(text: str, entities: Iterable[Entity]) -> str:
    """Line ends and a byte-order mark may have changed since the offsets were counted."""
    plain, entities = re.sub("\r\n?", "\n", text), list(entities)
    versions = dict.fromkeys([plain, text, plain.replace("\n", "\r\n"), " " + plain, " " + text])
    return max(versions, key=lambda version: sum(item.fits(version) for item in entities))


def _is_phrase(item: Entity) -> bool:
    return is_phrase(category(item.label))


def _problem(item: Entity, text: str) -> str | None:
    start, end = item.span
    if not item.fits(text):
        found = f"has “{text[start : min(end, start + 60)]}”" if start < end <= len(text) else "has nothing"
        return (
            f"{item.id} is “{item.quoted[:60]}”, but from {start} to {end} the text {found}. Was it edited?"
        )
    if _is_phrase(item) and any(text[a[1] : b[0]].strip() for a, b in pairwise(item.fragments)):
        return f"{item.id} is discontinuous. A phrase must be one stretch of words."
    return None


def _trimmed(item: Entity, text: str) -> Entity:
    """Without the white space that a hasty selection takes in."""
    if len(item.fragments) > 1:
        return item
    start, end = item.span
    start += end - start - len(text[start:end].lstrip())
    quoted = text[start:end].rstrip()
    return item._replace(fragments=((start, start + len(quoted)),), quoted=" ".join(quoted.split()))


def _segment(text: str, entities: Sequence[Entity], ours: bool, file: str) -> tuple[list[Span], list[int]]:
    """The words, and the index of each sentence's first. Entities overrule the tokeniser."""
    marked = {item.span[0] for item in entities if item.label == SENTENCE}
    if ours:
        guesses = [match.span() for match in UNSPACED.finditer(text)]
        breaks = marked | {match.end() for match in re.finditer("\n", text)}
    else:
        sentences = list(split_text(text.replace("\n", "\u2029"), file=file))  # a line ends a sentence
        guesses = [(s.start + start, s.start + end) for s in sentences for start, end in s.offsets]
        breaks = marked or {sentence.start for sentence in sentences}
    tokens = [item.span for item in entities if item.label == TOKEN]
    phrases = [item.span for item in entities if _is_phrase(item)]
    edges = _outside((edge for span in guesses for edge in span), tokens)
    edges = sorted({*edges, *(edge for span in (*tokens, *phrases) for edge in span)})
    words = [(start, end) for start, end in pairwise(edges) if text[start:end].strip()]
    firsts = [start for start, _ in words]
    starts = {0, *(bisect_left(firsts, place) for place in _outside(breaks, phrases + tokens))}
    return words, sorted(starts - {len(words)})


def _outside(places: Iterable[int], spans: Iterable[Span]) -> list[int]:
    """The places that lie strictly inside no span."""
    waiting, kept, reach = sorted(spans, reverse=True), [], 0
    for place in sorted(places):
        while waiting and waiting[-1][0] < place:
            reach = max(reach, waiting.pop()[1])
        if place >= reach:
            kept.append(place)
    return kept


def _share_out(
    entities: dict[int, Entity], links: Sequence[re.Match[str]], places: Sequence[int]
) -> tuple[dict[int, list[int]], dict[int, list[str]], int]:
    """Each sentence's entities (as line numbers) and other lines, and how many belong to none."""
    inside: dict[int, list[int]] = defaultdict(list)
    linked: dict[int, list[str]] = defaultdict(list)
    homes = {}
    for line, item in entities.items():
        if (home := bisect_right(places, item.span[0]) - 1) == bisect_left(places, item.span[1]) - 1:
            inside[home].append(line)
            if item.label not in (SENTENCE, TOKEN):
                homes[item.id] = home
    for link in sorted(links, key=lambda link: "ER".find(link[1][0]) % 3):  # these may be referred to
        if known := [homes[id] for id in REFERENCE.findall(link[2]) if id in homes]:
            homes[link[1]] = max(known)
            linked[max(known)].append(link[0])
    kept = sum(map(len, inside.values())) + sum(map(len, linked.values()))
    return inside, linked, len(entities) + len(links) - kept


def _sentence(
    text: str, words: Sequence[Span], entities: Sequence[Entity], links: Sequence[str], about: dict[str, Any]
) -> Sentence:
    limits.check_length(len(words))
    starts, ends = zip(*words, strict=True)
    first = starts[0]
    phrases = dict.fromkeys(
        Phrase(bisect_left(starts, item.span[0]), bisect_right(ends, item.span[1]), category(item.label))
        for item in filter(_is_phrase, entities)
    )
    about.setdefault("known", "tree" if any(phrase.label != "NP" for phrase in phrases) else "nps")
    kept = [*(item.line(-first) for item in entities if item.label not in (SENTENCE, TOKEN)), *links]
    sentence = Sentence(
        words=tuple(text[start:end] for start, end in words),
        phrases=tuple(phrases),
        text=text[first : ends[-1]],
        offsets=tuple((start - first, end - first) for start, end in words),
        start=first,
        nouns_known=False,
        source=Source("brat", "\n".join(kept)),
        **about,
    )
    limits.check_phrases(sentence.phrases)
    return sentence
