"""The Corpus page's filters. They hold for browsing, search and charts alike."""

import sys

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nestnp.core.search.forest import Ints
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.index import documents_by_genre
from nestnp.core.workspace.queries import Filter, select
from nestnp.pages.corpus_widgets import progress_bar, remembered

INDEXING = "Indexing the corpus. This is done once."


def filter_sentences(corpus: Corpus, bar: DeltaGenerator) -> Ints:
    """Draw the filters in `bar`, and give the ids of the sentences that pass."""
    documents = documents_by_genre(corpus)
    with bar:
        genre = _choice("Genre", [name for name in documents if name], 150)
        document = _choice("Document", documents[genre], 200)
        words = st.text_input(
            "Words", key="words", placeholder="Any words in a row", type="search", bind="query-params"
        )
        with st.container(horizontal=True, gap="medium", width="content", key="corpus_ranges"):
            length = _range("Length", 1, 60, "The sentence’s words. The top of the scale has no limit.")
            depth = _range("Depth", 0, 8, "That of its deepest NP. The top of the scale has no limit.")
    only = Filter(document, genre, words, length, depth)
    with progress_bar(INDEXING) as progress:
        return remembered("filter", (corpus, only), lambda: select(corpus, only, progress))


def _choice(label: str, names: list[str], width: int) -> str | None:
    return st.selectbox(
        label,
        names,
        None,
        key=label.lower(),
        placeholder="All",
        width=width,
        disabled=not names,
        bind="query-params",
    )


def _range(label: str, least: int, most: int, hint: str) -> tuple[int, int] | None:
    low, high = st.slider(
        label, least, most, (least, most), key=label.lower(), help=hint, width=150, bind="query-params"
    )
    return None if (low, high) == (least, most) else (low, sys.maxsize if high == most else high)
