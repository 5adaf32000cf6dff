"""Tables: one row for each NP, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from nestnp.core.sentence import Sentence

COLUMNS = (
    *("document", "sentence", "np", "text", "head", "depth", "parent"),
    *("start", "end", "char_start", "char_end", "confidence", "model"),
)
# Where a semicolon separates lists, a spreadsheet may start a new cell after one, whatever the quotes.
FORMULA = re.compile(r"^(?=[\t\r]|\s*[=+\-@＝＋－＠])|(?<=[;\t\r\n])(?=[=+\-@])")


def np_rows(sentence: Sentence) -> Iterator[tuple[object, ...]]:
    """A sentence's NPs under COLUMNS. They are numbered from 1, and `parent` is such a number."""
    for number, np in enumerate(sentence.noun_phrases, 1):
        parent = None if np.parent is None else np.parent + 1
        confidence = None if np.confidence is None else round(np.confidence, 4)
        place = (sentence.document, sentence.id, number)
        yield (*place, np.text, np.head, np.depth, parent, *np.span, *np.offsets, confidence, sentence.model)


def csv_lines(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> Iterator[str]:
    """CSV, a row at a time. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in chain([header] if header else [], rows):
        writer.writerow([FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row])
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def csv_bytes(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> bytes:
    """A CSV file to download. Its byte-order mark tells Excel that it is UTF-8."""
    return "".join(csv_lines(rows, header)).encode("utf-8-sig")


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return csv_lines(chain.from_iterable(map(np_rows, sentences)), COLUMNS)
