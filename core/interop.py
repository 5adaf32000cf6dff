"""Sentences to and from NLTK's trees, and as a pandas table."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from nestnp.core.errors import InvalidSentence
from nestnp.core.formats import penn
from nestnp.core.formats.escapes import escape, unescape
from nestnp.core.formats.labels import ROOTS, written_tags
from nestnp.core.formats.table import COLUMNS, np_rows
from nestnp.core.sentence import Sentence

if TYPE_CHECKING:
    import nltk
    import pandas as pd


def to_dataframe(sentences: Sentence | Iterable[Sentence]) -> "pd.DataFrame":
    """One row for each NP, with the columns of the CSV export. `parent` is an `np` of the same sentence."""
    import pandas as pd

    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    frame = pd.DataFrame([row for sentence in sentences for row in np_rows(sentence)], columns=COLUMNS)
    return frame.astype({"parent": "Int64", "confidence": "float64"})
