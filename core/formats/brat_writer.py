"""Writes brat's pair of files: a sentence on each line of the text, and its NPs as entities."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from nestnp.core.errors import NestnpError
from nestnp.core.formats.standoff import LINK, REFERENCE, SENTENCE, TOKEN, Entity, entity
from nestnp.core.sentence import Sentence, Span

BREAK = re.compile("[\t\n\v\f\r\x00\x1c-\x1e\x85\u2028\u2029]")


def write(sentences: Iterable[Sentence]) -> Iterator[tuple[str, str]]:
    """What each sentence adds to the text file and to the annotation file."""
    writer = _Writer()
    for sentence in map(_spelled_out, sentences):
        text = BREAK.sub(" ", sentence.text) + "\n"
        yield text, "".join(line + "\n" for line in writer.lines(sentence, text))
        writer.start += len(text)


def _spelled_out(sentence: Sentence) -> Sentence:
    """brat's words are stretches of the text. Where they are not (“do” for “de o”), the text is rewritten."""
    for word in sentence.words:
        if BREAK.search(word) or word != word.strip():
            raise NestnpError(f"brat cannot hold the word {word!r} of sentence {sentence.id}. Use jsonl.")
    text, offsets = sentence.text, sentence.offsets
    gaps = [(a[1], b[0]) for a, b in pairwise([(0, 0), *offsets, (len(text), 0)])]
    spelled = tuple(text[start:end] for start, end in offsets) == sentence.words
    if spelled and all(start <= end and not text[start:end].strip() for start, end in gaps):
        return sentence
    return replace(sentence, text="", offsets=(), source=None)


class _Writer:
    def __init__(self) -> None:
        self.start = 0
        self.counts: Counter[str] = Counter()
        self.document = ("", "")
        self.renamed: dict[str, str] = {}  # ids in the document's source

    def new_id(self, kind: str) -> str:
        self.counts[kind] += 1
        return kind if kind == "*" else f"{kind}{self.counts[kind]}"

    def entity(self, label: str, span: Span, text: str) -> str:
        return Entity(self.new_id("T"), label, (span,), text[span[0] : span[1]]).line(self.start)

    def lines(self, sentence: Sentence, text: str) -> Iterator[str]:
        offsets = sentence.offsets
        nps = {(offsets[start][0], offsets[end - 1][1]) for start, end in sentence.np_spans}
        yield from self.source_lines(sentence, text, nps)
        for span in sorted(nps, key=lambda span: (span[0], -span[1])):
            yield self.entity("NP", span, text)
        # Spaces part the other words.
        for word, (before, span) in zip(sentence.words, pairwise([(-1, -1), *offsets]), strict=True):
            if before[1] == span[0] or len(word.split()) > 1:
                yield self.entity(TOKEN, span, text)
        yield self.entity(SENTENCE, (offsets[0][0], offsets[-1][1]), text)
        about = {
            key: value for key in ("id", "document", "genre", "model") if (value := getattr(sentence, key))
        }
        if sentence.known in ("minimal", "nothing"):
            about["known"] = sentence.known
        yield f"{self.new_id('#')}\tAnnotatorNotes T{self.counts['T']}\tnestnp {json.dumps(about)}"

    def source_lines(self, sentence: Sentence, text: str, nps: set[Span]) -> Iterator[str]:
        """What was read with the sentence, less any NPs since removed. The others are taken from `nps`."""
        if self.document != (sentence.genre, sentence.document):
            self.document, self.renamed = (sentence.genre, sentence.document), {}
        if not sentence.source or sentence.source.format != "brat":
            return
        lines = sentence.source.text.split("\n")
        for found in filter(None, map(entity, lines)):
            is_np = found.label in sentence.np_labels
            if found.fits(text) and (found.span in nps or not is_np):
                nps -= {found.span} if is_np else set()
                self.renamed[found.id] = self.new_id("T")
                yield found._replace(id=self.renamed[found.id], quoted=found.text_in(text)).line(self.start)
        links = list(filter(None, map(LINK.fullmatch, lines)))
        # Each is written once all that it refers to has been.
        while ready := [link for link in links if self.renamed.keys() >= {*REFERENCE.findall(link[2])}]:
            links = [link for link in links if link not in ready]
            for link in ready:
                self.renamed[link[1]] = self.new_id(link[1][0])
                body = REFERENCE.sub(lambda match: self.renamed[match[0]], link[2])
                yield f"{self.renamed[link[1]]}\t{body}{link[3] or ''}"
