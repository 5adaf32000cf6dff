"""The lines of a brat annotation file."""

import re
from typing import NamedTuple

from nestnp.core import limits
from nestnp.core.sentence import Span

SENTENCE, TOKEN = "Sentence", "Token"
NOTE = re.compile(r"#\d*\tAnnotatorNotes (T\w+)\tnestnp (\{.*\})")  # ours, on a Sentence
ENTITY = re.compile(r"(T\w+)[\t ]+(\S+) +(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[\t ](.*))?")
# Relations, events, attributes, normalisations, equivalences and notes. They refer to others by id.
LINK = re.compile(r"([REAMN]\w+|#\d+|\*)\t([^\t]+)(\t.*)?")
REFERENCE = re.compile(r"(?<=[ :])[TER]\d\w*(?= |$)")


class Entity(NamedTuple):
    id: str
    label: str
    fragments: tuple[Span, ...]
    quoted: str  # the text that the line claims

    @property
    def span(self) -> Span:
        return self.fragments[0][0], self.fragments[-1][1]

    def text_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        edges = [edge for fragment in self.fragments for edge in fragment]
        too_long = edges[-1] - edges[0] > limits.MAX_SENTENCE_CHARACTERS
        if (
            too_long
            or edges != sorted(edges)
            or edges[-1] > len(text)
            or not (found := self.text_in(text).split())
        ):
            return False
        return not self.quoted.strip() or found == self.quoted.split()

    def line(self, shift: int = 0) -> str:
        places = ";".join(f"{start + shift} {end + shift}" for start, end in self.fragments)
        return f"{self.id}\t{self.label} {places}\t{self.quoted}"


def entity(line: str) -> Entity | None:
    if not (match := ENTITY.fullmatch(line)):
        return None
    edges = [int(edge) for edge in re.split("[ ;]", match[3])]
    return Entity(match[1], match[2], tuple(zip(edges[::2], edges[1::2], strict=True)), match[4] or "")
