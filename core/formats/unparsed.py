"""What a model is given to read: the sentences of plain text, or a corpus's own words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nestnp.core.formats.corpus import read_pieces
from nestnp.core.formats.files import File
from nestnp.core.formats.notices import OnNotice
from nestnp.core.formats.recognise import SUFFIXES, content, recognise
from nestnp.core.formats.texts import read_texts
from nestnp.core.sentence import Sentence
from nestnp.core.text import Input, split_text

HEAD_LINES = 1_000
# Prose can pass for these formats: "(A short aside.)", "[A] Yes", "We flew a B-52". It has none of this.
PROOF = {
    "penn": re.compile(r"\A\(\s*([A-Z]\S*\s*)?\([A-Z]"),
    "brackets": re.compile(r"\A\[[._]?(S|[CTI]P|ROOT|TOP)\s+\[[._]?[A-Z]"),
    "iob2": re.compile(r"(?m)\s[BI]-[A-Z]{2,}\n.*\s([BI]-[A-Z]{2,}|O)$|\sO\n.*\sB-[A-Z]{2,}$|\sB\n.*\sI$"),
    "conllu": re.compile(r"\s_(\s|$)"),
}


def read_unparsed(
    path: str | Path, language: str, input: Input | None = None, *, on_notice: OnNotice = None
) -> Iterator[Sentence]:
    """With no `input`, a file that is plainly a corpus keeps its words, and any other is running text."""
    for name, document, rest in read_texts(path, on_notice=on_notice):
        head = next(rest, "")
        pieces = chain([head], rest)
        if not input and _is_corpus(name, head):
            sentences = read_pieces(pieces, name, on_notice=on_notice)
        else:
            sentences = split_text(pieces, language, input or "text", name)
        yield from (replace(sentence, document=sentence.document or document) for sentence in sentences)


def _is_corpus(name: str, head: str) -> bool:
    lines = head.splitlines()[:HEAD_LINES]
    if not (found := recognise(lines)):
        return False
    if found not in PROOF or SUFFIXES.get(File(name, None).suffix) == found:
        return True
    return PROOF[found].search("\n".join(content(lines))) is not None
