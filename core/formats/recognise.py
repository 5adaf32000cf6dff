"""Tells a corpus's format from its first lines."""

import re
from collections.abc import Sequence
from typing import Literal

from nestnp.core.formats.tree_blocks import is_comment

InputFormat = Literal["penn", "brackets", "conllu", "conll2012", "ontonotes", "brat", "iob2", "jsonl"]

PREFIX = 2_000  # characters of a line that are looked at
# A line of each format that has columns. The first that fits enough lines wins.
ROWS: dict[InputFormat, re.Pattern[str]] = {
    "brat": re.compile(r"T\d+\t\S+ \d+ \d+|[AMRNE]\d+\t\S+ ?\S*T\d"),
    "conll2012": re.compile(r"\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+(\([^\s*]*)?\*\)*(\s|$)"),
    "conllu": re.compile(r"\d+([-.]\d+)?((\t[^\t]*){5}\t(\d+|_)\t|( +\S+){5} +(\d+|_)( +\S+){3}$)"),
    "iob2": re.compile(r"(\S++(\s++\S++){0,3}\s++|[^\t]++\t(.*\s)?)([BIESLU]-\S+|[BIO])$"),
}
LABEL = r"(?:[A-Z]+|[A-Z]?[a-z]*P|S1|np)(?:[-=_^+'’′][^\s()\[\]]*)?"
PENN_START = re.compile(r"\(\s*(?:\(|[^\s()\[]*\s*\(|[A-Z]+\S* \S.*\)$|(?:[A-Z]+\S*)?$)")
ROUND = re.compile(rf"\(\s*{LABEL}(?=[\s(]|$)")
SQUARE = re.compile(rf"\[[._]?\s*{LABEL}(?=[\s\[]|$)")
NP_LABEL = re.compile(r"\[[._]?\s*(?:NP|DP|np)(?![A-Za-z\]])|\]_?\{?NP\b")
# Where content says nothing, these suffixes still promise a format, and so get its errors.
SUFFIXES: dict[str, InputFormat] = {
    **dict.fromkeys([".mrg", ".ptb", ".penn", ".tree", ".trees", ".parse"], "penn"),
    **dict.fromkeys([".iob", ".iob2", ".bio"], "iob2"),
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".brackets": "brackets",
}


def content(lines: Sequence[str]) -> list[str]:
    return [line[:PREFIX].strip() for line in lines if line.strip() and not is_comment(line)]


def recognise(head: Sequence[str]) -> InputFormat | None:
    if any(line.startswith("#begin document") for line in head):
        return "conll2012"
    if not (lines := content(head)):
        return None
    if re.match(r'(\[\s*)?\{\s*"', "".join(lines[:3])) and (found := _json(head)):
        return found
    for format, row in ROWS.items():
        rows = list(filter(row.match, lines))
        if 2 * len(rows) > len(lines) and (len(rows) > 1 or not rows[0].endswith((" B", " I"))):
            return format
    round, square = (sum(len(label.findall(line)) for line in lines) for label in (ROUND, SQUARE))
    trees = sum(1 for line in lines if PENN_START.match(line))
    if round > square and (PENN_START.match(lines[0]) or 2 * trees >= len(lines)):
        return "penn"
    bracketed = sum(1 for line in lines if NP_LABEL.search(line) or SQUARE.match(line))
    if 10 * bracketed >= len(lines) and (square > 1 or any(map(NP_LABEL.search, lines)) or len(lines) == 1):
        return "brackets"
    return None


def _json(head: Sequence[str]) -> InputFormat | None:
    text = "".join(head)
    if re.search(r'"(TRAINING|VALIDATION|TESTING)"\s*:\s*\[|"(morphology|syntax)"\s*:\s*\{', text):
        return "ontonotes"
    return "jsonl" if re.search(r'"(words|offsets|phrases)"\s*:', text) else None
