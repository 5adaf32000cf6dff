"""The items of a JSON list, or of each list in a JSON object, with the line where each starts."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nestnp.core import limits
from nestnp.core.batches import batched
from nestnp.core.errors import InputError
from nestnp.core.formats.tree_blocks import is_comment

SPACE = re.compile(r"[ \t\r\n]*")
LIST_KEY = re.compile(r'"(TRAINING|VALIDATION|TESTING)"\s*:\s*(?=\[)')


class Item(NamedTuple):
    key: str  # of the list that holds it
    line: int
    text: str


def json_items(lines: Iterable[str], file: str) -> Iterator[Item]:
    """Items may also simply follow each other, as in JSON Lines."""
    reader = _Reader(_whole(lines, file), file)
    while reader.skip() < len(reader.text):
        if reader.text[reader.at] == "[":
            yield from reader.list("")
        elif reader.text[reader.at] == "{" and LIST_KEY.match(reader.text, reader.after_space(reader.at + 1)):
            yield from reader.lists()
        else:
            yield reader.item("")


def _whole(lines: Iterable[str], file: str) -> str:
    """Without indentation, which is most of such a file."""
    pieces, size = [], 0
    for batch in batched(lines, 10_000):
        pieces.append("\n".join("" if is_comment(line) else line.strip(" \t\n") for line in batch))
        limits.check_document(size := size + len(pieces[-1]), file)
    return "\n".join(pieces)


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file, self.decoder = text, file, json.JSONDecoder()
        self.at = self.counted = 0
        self.lines = 1

    def after_space(self, at: int) -> int:
        return match.end() if (match := SPACE.match(self.text, at)) else at

    def skip(self) -> int:
        self.at = self.after_space(self.at)
        return self.at

    def line(self) -> int:
        self.lines += self.text.count("\n", self.counted, self.at)
        self.counted = self.at
        return self.lines

    def take(self, character: str, *, needed: bool = False) -> bool:
        found = self.text.startswith(character, self.skip())
        if needed and not found:
            raise InputError(f"This is not valid JSON: “{character}” is missing.", self.file, self.line())
        self.at += found
        return found

    def item(self, key: str) -> Item:
        start, line = self.skip(), self.line()
        try:
            _, self.at = self.decoder.raw_decode(self.text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"This is not valid JSON: {error.msg}.", self.file, error.lineno) from None
        except (RecursionError, ValueError):
            raise InputError("This JSON is nested too deep, or has a vast number.", self.file, line) from None
        return Item(key, line, self.text[start : self.at])

    def list(self, key: str) -> Iterator[Item]:
        self.take("[", needed=True)
        while not self.take("]"):
            yield self.item(key)
            if not self.take(","):
                self.take("]", needed=True)
                return

    def lists(self) -> Iterator[Item]:
        self.take("{")
        while key := LIST_KEY.match(self.text, self.skip()):
            self.at = key.end()
            yield from self.list(key[1])
            self.take(",")
        if not self.take("}"):
            raise InputError(
                "Only TRAINING, VALIDATION and TESTING lists belong here.", self.file, self.line()
            )
