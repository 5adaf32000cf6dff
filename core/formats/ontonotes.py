"""The JSON of ontonotes-5-parsing, which the paper read: a text, with tags and phrases as character spans."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from nestnp.core import limits
from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.escapes import unescape
from nestnp.core.formats.json_items import json_items
from nestnp.core.formats.labels import ROOTS, category, read_tags
from nestnp.core.formats.records import checked
from nestnp.core.sentence import Phrase, Sentence, Source, Span

SHIFTED = re.compile(r"\s+\S|(?<=\w)\w+\s+\S")  # no word starts with a space, or joins parts of two
# Labels that share a span come in no order. These stand above the others.
OUTERMOST = {"SBAR": 0, "SBARQ": 0, "S": 1, "SQ": 1, "SINV": 1, "FRAG": 1}


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError | str]:
    counts: Counter[str] = Counter()
    for part, line, text in json_items(lines, file):
        counts[part] += 1
        try:
            fields = {"id": str(counts[part]), "document": part, "source": Source("ontonotes", text)}
            if sentence := _sentence(checked(text, "ontonotes"), fields):
                yield sentence
        except InvalidSentence as error:
            yield InputError(str(error), file, line)
    name = file or "The input"
    yield (
        f"{name}: ontonotes-5-parsing drops a span inside another with the same label, so many nested NPs "
        "are missing from this file. OntoNotes in CoNLL-2012 or Penn format has them all."
    )
    if len(counts) > 1:
        yield f"{name}: {', '.join(counts)} are a document each. To read just one, give PATH#TRAINING."


def _sentence(record: dict[str, Any], fields: dict[str, Any]) -> Sentence | None:
    text = record["text"]
    tagged, labelled = (list(_spans(record[key], len(text))) for key in ("morphology", "syntax"))
    limits.check_length(len(tagged))
    for (start, end), tag in tagged:
        if start < end and SHIFTED.match(text, start, end):
            raise InvalidSentence(f"{tag} [{start}, {end}] is “{text[start:end][:40]}”. Was the text edited?")
    # A span often takes in the space after it, so words are cut at every edge and at spaces.
    edges = sorted({0, len(text), *(edge for span, _ in (*tagged, *labelled) for edge in span)})
    word = re.compile(r"\S+")
    offsets = [match.span() for piece in pairwise(edges) for match in word.finditer(text, *piece)]
    if not offsets:
        return None
    limits.check_length(len(offsets))
    starts, ends = zip(*offsets, strict=True)
    tags = [""] * len(offsets)
    for (start, end), tag in tagged:
        first, last = bisect_left(starts, start), bisect_right(ends, end)
        tags[first:last] = [category(tag)] * (last - first)
    found = {
        (bisect_left(starts, start), bisect_right(ends, end), category(name))
        for (start, end), name in labelled
    }
    phrases = [Phrase(*phrase) for phrase in found if phrase[0] < phrase[1] and phrase[2] not in ROOTS]
    phrases.sort(key=lambda phrase: (OUTERMOST.get(phrase.label, 2), phrase.label))
    words = tuple(unescape(text[start:end]) for start, end in offsets)
    sentence = Sentence(words, tuple(phrases), **read_tags(tags), text=text, offsets=tuple(offsets), **fields)
    limits.check_phrases(sentence.phrases)
    return sentence


def _spans(groups: dict[str, list[Span]], length: int) -> Iterator[tuple[Span, str]]:
    for label, spans in groups.items():
        for start, end in spans:
            if not start <= end <= length + 1:
                raise InvalidSentence(
                    f"{label} [{start}, {end}] is no span of the text’s {length} characters."
                )
            yield (start, min(end, length)), label
