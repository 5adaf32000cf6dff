"""IOB2 chunks, as in CoNLL-2000: on each row a word, perhaps its part of speech, and B-NP, I-NP or O."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nestnp.core import limits
from nestnp.core.chunks import encode, from_iob2, is_chunked, minimal_nps
from nestnp.core.errors import InputError, InvalidSentence, NestnpError
from nestnp.core.formats.labels import read_tags, written_tags
from nestnp.core.formats.rows import Row, paragraphs
from nestnp.core.formats.sources import only_sentence, same_tree
from nestnp.core.sentence import Sentence, Source

CHUNK_TAG = re.compile(r"[BIESLU]-\S+|[BIO]")
PHRASE_TAG = re.compile(r".-([A-Z]*P|SBAR)|[BI]")
BILOU = str.maketrans("LU", "ES")


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError | str]:
    count = with_nps = 0
    for paragraph in paragraphs(lines, file):
        if isinstance(paragraph, InputError):
            yield paragraph
            continue
        if not (rows := [row for row in paragraph if not _is_comment(row.text)]):
            continue
        count += 1
        try:
            sentence = _sentence(rows, str(count))
        except InvalidSentence as error:
            yield InputError(str(error), file, rows[0].line)
        else:
            with_nps += bool(sentence.np_spans)
            yield sentence
    if count and not with_nps:
        yield f"{file or 'The input'} has no NP chunks (B-NP, I-NP)."


def _columns(text: str) -> list[str]:
    """Between tabs, a word may hold spaces."""
    columns = text.split("\t" if "\t" in text else " ")
    return [found for column in columns if (found := column.strip(" "))]


def _is_comment(text: str) -> bool:
    if text.startswith("#"):
        return not CHUNK_TAG.fullmatch(_columns(text)[-1])
    return text.startswith("-DOCSTART-")


def _sentence(rows: Sequence[Row], id: str) -> Sentence:
    limits.check_length(len(rows))
    table = [_columns(row.text) for row in rows]
    for row, columns in zip(rows, table, strict=True):
        if len(columns) < 2 or not CHUNK_TAG.fullmatch(columns[-1]):
            raise InvalidSentence(f"Line {row.line} does not end in a chunk tag such as B-NP, I-NP or O.")
        if len(columns) != len(table[0]):
            raise InvalidSentence(
                f"Line {row.line} has {len(columns)} columns, but line {rows[0].line} has {len(table[0])}."
            )
    words, *others = zip(*table, strict=True)
    if len(others) > 1 and words == tuple(str(number) for number in range(1, len(words) + 1)) != ("1",):
        words, *others = others
    # Named entities may follow the chunks (CoNLL-2003), and predictions the gold ones (conlleval).
    chunks = [column for column in others if all(map(CHUNK_TAG.fullmatch, column))]
    chosen = next((column for column in chunks[::-1] if any(map(PHRASE_TAG.fullmatch, column))), chunks[-1])
    return Sentence(
        words,
        tuple(from_iob2([tag[0].translate(BILOU) + tag[1:] for tag in chosen])),
        **read_tags(others[0] if len(others) > 1 else [""] * len(words)),
        id=id,
        known="minimal",
        source=Source("iob2", "\n".join(row.text for row in rows)),
    )


def chunk_tags(sentence: Sentence) -> list[str]:
    """A chunked sentence's own chunks, or else the minimal NPs."""
    return encode(sentence.phrases if is_chunked(sentence) else minimal_nps(sentence), len(sentence.words))


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return ((_as_read(sentence) or _rows(sentence)) + "\n\n" for sentence in sentences)


def _as_read(sentence: Sentence) -> str | None:
    if not sentence.source or sentence.source.format != "iob2":
        return None
    old = only_sentence(read(sentence.source.text.split("\n"), ""), sentence.words)
    return sentence.source.text if old and same_tree(old, sentence) else None


def _rows(sentence: Sentence) -> str:
    for word in sentence.words:
        if re.search(r"[\t\r\n]|^[ \ufeff]| $|^-DOCSTART-", word):
            raise NestnpError(f"IOB2 cannot hold the word {word!r} of sentence {sentence.id}. Use jsonl.")
    return "\n".join(
        map("\t".join, zip(sentence.words, written_tags(sentence), chunk_tags(sentence), strict=True))
    )
