"""CoNLL-2012 (OntoNotes): columns 4 to 6 hold the word, its part of speech and a piece of the tree."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.bracketed import Token, build
from nestnp.core.formats.rows import Row, paragraphs
from nestnp.core.sentence import Sentence, Source

FRAGMENT = re.compile(r"((?:\([^()*]*)*)\*(\)*)")
SLASHED = {"/.": ".", "/?": "?", "/-": "-"}  # the end of a sentence in transcribed speech


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError]:
    count = 0
    for paragraph in paragraphs(("" if line.lstrip().startswith("#") else line for line in lines), file):
        if isinstance(paragraph, InputError):
            yield paragraph
            continue
        count += 1
        try:
            if sentence := _sentence(paragraph, str(count)):
                yield sentence
        except InvalidSentence as error:
            yield InputError(str(error), file, paragraph[0].line)


def _sentence(rows: Sequence[Row], id: str) -> Sentence | None:
    tokens: list[Token] = []
    depth = 0
    for index, row in enumerate(rows):
        columns = re.split("[ \t]+", row.text)
        if len(columns) < 6 or not (fragment := FRAGMENT.fullmatch(columns[5])):
            raise InvalidSentence(f"Line {row.line} needs a tree fragment such as (NP* in its 6th column.")
        document, _, number, word, tag = columns[:5]
        if word == "[WORD]":
            raise InvalidSentence("This skeleton file has no words. Run skeleton2conll.sh on it first.")
        if index and (number == "0" or (tokens[0][2] and not depth)):
            raise InvalidSentence(
                f"The tree ends before line {row.line}. Check its brackets and blank lines."
            )
        labels = fragment[1].split("(")[1:]
        tokens += [("", "", f"({label}", "") for label in labels]
        tokens += [(tag, SLASHED.get(word, word), "", ""), *[("", "", "", "")] * len(fragment[2])]
        depth += len(labels) - len(fragment[2])
    if depth:
        fault = "lacks a closing bracket" if depth > 0 else "has a closing bracket too many"
        raise InvalidSentence(f"The tree that starts here {fault} in the 6th column.")
    source = Source("conll2012", "\n".join(row.text for row in rows))
    genre = document.partition("/")[0] if "/" in document else ""
    sentence = build(tokens, id=id, document=document, genre=genre, source=source)
    if sentence and {token[2] for token in tokens} <= {"", "(TOP", "(NOPARSE"}:
        return replace(sentence, phrases=(), known="nothing")
    return sentence
