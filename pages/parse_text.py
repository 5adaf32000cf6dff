"""A text on its way through a parser. Any sentence can be shown before the others are parsed."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.core.formats import read_bytes
from nestnp.core.sentence import Sentence
from nestnp.core.text import split_text
from nestnp.pages.parse_request import FIRST_TEXT, Mode

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

_LABEL = r"(?:ROOT|TOP|S|SBAR|SBARQ|SQ|SINV|FRAG|[NVPDTIC]P)(?:[-=][\w-]+)?"
# "(S (NP ...", "[NP the bus]" or "took [NP the bus]"; not "(A note)" or "a nurse (NP or PA)".
TREE = re.compile(rf"\A\s*+(?:\(\s*+)?[(\[]\s*+\.?{_LABEL}[\s(\[]|\[(?:NP|np)\s")


class Limits(NamedTuple):
    characters: int  # of the text
    words: int  # of a sentence; its replay grows with the square of this


OWNER = Limits(1_000_000, 1_000)
STUDENT = Limits(5_000, 120)  # a class shares one server


def is_tree(text: str, mode: Mode) -> bool:
    return mode == "tree" or (mode == "text" and bool(TREE.search(text[:2000])))


def is_typed(sentence: Sentence) -> bool:
    """True of a tree that the user brought, which no model replaces."""
    return sentence.known != "nothing" and not sentence.model


class ParsedText:
    """A script that is being stopped may still be using it while the next one starts."""

    def __init__(self, text: str, mode: Mode, file: str, parser: "Parser", limits: Limits) -> None:
        if len(text) > limits.characters:
            raise NestnpError(
                f"This text has {len(text):,} characters, and this page takes {limits.characters:,}. "
                "Shorten it, or use the command `nestnp parse`."
            )
        self.parser, self.limits = parser, limits
        self.sentences: list[Sentence] = []  # as far as the text is split; the first `done` are parsed
        self.done = 0
        self.problems: list[str] = []  # why a sentence, or the rest of the text, is left out
        self._lock = threading.Lock()
        self._rest: Iterator[Sentence] | None
        if mode == "tree" or is_tree(text, mode):
            data = text.encode(errors="replace")
            self._rest = read_bytes(data, file, on_invalid=lambda error: self.problems.append(str(error)))
        else:
            # A first visit need not wait some seconds for the tokeniser to load.
            mode = "tokens" if text == FIRST_TEXT else mode
            self._rest = split_text(text, parser.config.language, mode, file)

    @property
    def is_split(self) -> bool:
        return self._rest is None

    @property
    def finished(self) -> bool:
        return self.is_split and self.done == len(self.sentences)

    def split(self, count: int) -> None:
        """Find the first `count` sentences, or as many as there are."""
        with self._lock:
            try:
                while self._rest and len(self.sentences) < count:
                    if sentence := next(self._rest, None):
                        self._add(sentence)
                    else:
                        self._rest = None
            except NestnpError as error:
                self._rest = None
                self.problems.append(f"{error} Nothing after it was read." if self.sentences else str(error))

    def parse(self, count: int) -> None:
        """Parse the next sentences. Their steps are dropped: the one on show is parsed again."""
        start = self.done
        batch = self.sentences[start : start + count]
        parses = iter(list(self.parser.stream(s for s in batch if not is_typed(s))))
        parsed = [s if is_typed(s) else replace(next(parses), steps=()) for s in batch]
        with self._lock:
            self.sentences[start : start + len(parsed)] = parsed
            self.done = max(self.done, start + len(parsed))

    def showing(self, index: int, sentence: Sentence) -> list[Sentence]:
        """The sentences, with the one on show as it is shown, what-if included."""
        return [*self.sentences[:index], sentence, *self.sentences[index + 1 :]]

    def _add(self, sentence: Sentence) -> None:
        if len(sentence.words) <= self.limits.words:
            self.sentences.append(sentence)
            return
        self.problems.append(
            f"Left out “{' '.join(islice(sentence.words, 6))[:80]} …”: it has {len(sentence.words):,} words, "
            f"and this page replays {self.limits.words:,}. Split it, or use the command `nestnp parse`."
        )
