"""Formats with a word on each row and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from nestnp.core import limits
from nestnp.core.errors import InputError

FENCE = re.compile(r"```[\w-]*")  # around what was copied from a chat or a README
MOST_ROWS = 4 * limits.MAX_WORDS  # comments and the like included


class Row(NamedTuple):
    line: int
    text: str


def paragraphs(lines: Iterable[str], file: str) -> Iterator[list[Row] | InputError]:
    """The rows between blank lines, without the white space around them."""
    rows = (Row(number, line.strip(" \t\r\n")) for number, line in enumerate(lines, 1))
    for blank, group in groupby(
        rows, key=lambda row: not row.text.strip() or FENCE.fullmatch(row.text) is not None
    ):
        if blank:
            continue
        found = list(islice(group, MOST_ROWS + 1))
        if len(found) > MOST_ROWS:
            problem = f"This sentence has more than {limits.MAX_WORDS:,} words, which is the limit."
            yield InputError(f"{problem} Put a blank line after each sentence.", file, found[0].line)
        elif sum(len(row.text) for row in found) > limits.MAX_SENTENCE_CHARACTERS:
            problem = f"This sentence is longer than {limits.MAX_SENTENCE_CHARACTERS:,} characters."
            yield InputError(problem, file, found[0].line)
        else:
            yield found
