"""A sentence's source text, kept in step when its words or its extent change.

Each function gives the new sentence's `source` and `heads`. The writers bring in changes to phrases.
"""

import re
from collections.abc import Sequence
from typing import Any

from nestnp.core.formats import penn
from nestnp.core.formats.bracketed import EMPTY, TOKEN, is_word
from nestnp.core.formats.escapes import escape
from nestnp.core.formats.labels import UNKNOWN
from nestnp.core.sentence import Sentence, Source, Span

Fields = dict[str, Any]
Row = list[str]
NO_SOURCE: Fields = {"source": None, "heads": ()}
ID, FORM, HEAD, RELATION, GRAPH, MISC = 0, 1, 6, 7, 8, 9
EMPTIED = re.compile(r"\s*\(\s*[^\s()]*\s*\)")
ROOT = re.compile(r"\s*\(\s*(?:ROOT|TOP[\w.-]*)?\s*(\(.*\))\s*\)\s*", re.DOTALL)


def reword(sentence: Sentence, span: Span, words: Sequence[str]) -> Fields:
    if rows := _rows(sentence):
        return _conllu(sentence, _reword_rows(rows, span, words))
    if not (leaves := _leaves(text := _penn_text(sentence), sentence)):
        return NO_SOURCE
    for start, end in reversed(leaves[span[0] + 1 : span[1]]):
        text = text[:start] + text[end:]
    start, end = leaves[span[0]]
    text = text[:start] + " ".join(f"({UNKNOWN} {escape(word)})" for word in words) + text[end:]
    while EMPTIED.search(text):
        text = EMPTIED.sub("", text)
    return _penn(text)


def split(sentence: Sentence, word: int) -> tuple[Fields, Fields]:
    if rows := _rows(sentence):
        cut = next(n for n, row in enumerate(rows) if row[ID].partition("-")[0] == str(word + 1))
        return _conllu(sentence, rows[:cut]), _conllu(sentence, rows[cut:], f".{word}")
    if not (leaves := _leaves(text := _penn_text(sentence), sentence)):
        return NO_SOURCE, NO_SOURCE
    # Between the two words, cut where the fewest brackets are open, so that traces stay in their phrases.
    gap = range(leaves[word - 1][1], leaves[word][0] + 1)
    depth, cut = min((text.count("(", 0, at) - text.count(")", 0, at), at) for at in gap)
    return _penn(text[:cut] + ")" * depth), _penn("( " * depth + text[cut:])


def join(first: Sentence, second: Sentence) -> Fields:
    if (rows := _rows(first)) and (more := _rows(second)):
        shift = len(first.words)
        for row in more:
            for column in (ID, HEAD, GRAPH):
                row[column] = re.sub(r"(?<![\w.:])[1-9]\d*", lambda n: str(int(n[0]) + shift), row[column])
        return _conllu(first, rows + more)
    if not (_penn_text(first) or _penn_text(second)):
        return NO_SOURCE
    texts = map(penn.to_string, (first, second))
    return _penn(f"( {' '.join(root[1] if (root := ROOT.fullmatch(text)) else text for text in texts)})")


def _penn(text: str) -> Fields:
    return {"source": Source("penn", text), "heads": ()}


def _penn_text(sentence: Sentence) -> str:
    return sentence.source.text if sentence.source and sentence.source.format == "penn" else ""


def _leaves(text: str, sentence: Sentence) -> list[Span]:
    """Where each of the sentence's words stands in a tree's text. Nothing if the tree has other words."""
    leaves, previous = [], None
    for token in TOKEN.finditer(text):
        tag, word, _, bare = token.groups()
        if is_word(tag, word) if word else bare and EMPTY not in (bare, previous):
            leaves.append(token.span())
        previous = bare
    return leaves if len(leaves) == len(sentence.words) else []


def _rows(sentence: Sentence) -> list[Row]:
    if not sentence.source or sentence.source.format != "conllu":
        return []
    rows = [line.split("\t") for line in sentence.source.text.split("\n") if not line.startswith("#")]
    return rows if tuple(row[FORM] for row in rows if row[ID].isdigit()) == sentence.words else []


def _reword_rows(rows: list[Row], span: Span, words: Sequence[str]) -> list[Row]:
    """The last new word takes the place of the highest old one, and the others depend on it."""
    by_id = {row[ID]: row for row in rows}
    old = [str(word + 1) for word in range(*span)]

    def depth(id: str) -> int:
        steps = 0
        while id in by_id:
            id, steps = by_id[id][HEAD], steps + 1
        return steps

    top = by_id[min(old, key=depth)]
    for row in rows:
        row[HEAD] = top[ID] if row[HEAD] in old else row[HEAD]
    link = ["_", "_"] if top[HEAD] == "_" else [top[ID], "dep"]
    new = [[f"0{n}", word, "_", "_", "_", "_", *link, "_", "_"] for n, word in enumerate(words[:-1])]
    new.append([top[ID], words[-1], *top[2:MISC], by_id[old[-1]][MISC]])
    if len(old) + len(words) > 2:
        new[-1][2:HEAD] = "____"
    kept = []
    for row in rows:
        if row is top:
            kept += new
        elif not set(row[ID].split("-")).intersection(old):
            kept.append(row)
    return kept


def _conllu(sentence: Sentence, rows: list[Row], suffix: str = "") -> Fields:
    """The rows, numbered afresh. A word that lost its head hangs on the root as `dep`."""
    words = [row for row in rows if row[ID].isdigit()]
    numbers = {"0": "0"} | {row[ID]: str(number) for number, row in enumerate(words, 1)}
    for row in rows:
        whole, dot, part = row[ID].partition(".")
        if dot and whole in numbers:
            numbers[row[ID]] = f"{numbers[whole]}.{part}"
    rows = [row for row in rows if all(id in numbers for id in row[ID].split("-"))]
    parsed = words[0][HEAD] != "_"
    loose = [row for row in words if parsed and (row[HEAD] == "0" or row[HEAD] not in numbers)]
    for place, row in enumerate(roots := sorted(loose, key=lambda row: row[HEAD] != "0")):
        row[HEAD], row[RELATION] = (roots[0][ID], "dep") if place else ("0", "root")
    for row in rows:
        row[ID] = "-".join(numbers[id] for id in row[ID].split("-"))
        row[HEAD] = numbers.get(row[HEAD], "_")
        arcs = (arc.partition(":") for arc in row[GRAPH].split("|"))
        row[GRAPH] = "|".join(f"{numbers[head]}:{name}" for head, _, name in arcs if head in numbers) or "_"
    assert sentence.source
    comments = [line for line in sentence.source.text.split("\n") if re.match(r"#(?!\s*text\s*=)", line)]
    comments = [f"# sent_id = {sentence.id}{suffix}"] if suffix else comments
    heads = tuple(int(row[HEAD]) - 1 for row in words) if parsed else ()
    return {"source": Source("conllu", "\n".join([*comments, *map("\t".join, rows)])), "heads": heads}
