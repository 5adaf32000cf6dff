"""The hits of a search or of a chart's bar: a concordance, frequency lists and CSV."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from nestnp.core.batches import batched
from nestnp.core.exercise_sets import unsuitable
from nestnp.core.formats import csv_bytes
from nestnp.core.formats.notices import count
from nestnp.core.search.forest import Ints
from nestnp.core.search.matches import CONCORDANCE, concordance, frequencies
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import get_entries, get_entry
from nestnp.core.workspace.queries import heads_of, phrases_of, to_matches
from nestnp.pages.corpus_browse import Columns, pick_paged, show_entry
from nestnp.pages.corpus_filters import INDEXING
from nestnp.pages.corpus_widgets import progress_bar, remembered
from nestnp.pages.learn_link import make_exercises_button
from nestnp.pages.tables import number, pick_row, switch, text
from nestnp.pages.widgets import literal, notice

LISTS = ("Concordance", "Phrases", "Heads")
PAGE = 8
MOST_LISTED = 1000  # rows of a frequency list on the page. The CSV has them all.


def show_hits(
    corpus: Corpus, hits: pd.DataFrame, key: Hashable, title: str, noun: str, detail: str = ""
) -> None:
    """`key` changes whenever the hits do. `title` is for a set of exercises."""
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        sentences = count(hits["entry"].nunique(), "sentence")
        st.markdown(f"**{literal(f'{count(len(hits), noun)} {detail}')}** in {sentences}")
        st.space("stretch")
        make_exercises_button(lambda: _for_exercises(hits), key="corpus_hits", title=title)
        listing = switch("Show", LISTS, "list")
    if listing == "Concordance":
        with bar:
            csv_button("concordance", CONCORDANCE, lambda: concordance(m for _, m in to_matches(hits)))
        chosen = _concordance(hits, narrow=False)
    else:
        strings, rows = remembered("list", (key, listing), lambda: _tally(corpus, hits, listing))
        if not rows:
            notice("These hits have no words to count. Only NPs and single words have heads.")
            return
        header = (listing.removesuffix("s").lower(), "count")
        with bar:
            csv_button(listing.lower(), header, lambda: rows)
        left, right = st.columns([1, 2.6])
        with left:
            string = _frequency_list(rows, header[0].title())
        with right:
            chosen = _concordance(hits[strings == string], narrow=True)
    start, end = int(chosen["start"]), int(chosen["end"])
    show_entry(get_entry(int(chosen["entry"])), (start, end) if start < end else None)


def csv_button(
    name: str, header: Sequence[str], rows: Callable[[], Iterable[Sequence[object]]], label: str = "CSV"
) -> None:
    st.download_button(
        label,
        lambda: csv_bytes(rows(), header),
        f"{name}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def forget_choice() -> None:
    for name in ("hit", "item", "step"):
        st.query_params.pop(name, None)


def _tally(corpus: Corpus, hits: pd.DataFrame, listing: str) -> tuple[pd.Series, list[tuple[str, int]]]:
    with progress_bar(INDEXING) as progress:
        strings = heads_of(corpus, hits, progress) if listing == "Heads" else phrases_of(corpus, hits)
    return strings, frequencies(strings.tolist())


def _frequency_list(rows: list[tuple[str, int]], title: str) -> str:
    strings, counts = zip(*rows[:MOST_LISTED], strict=True)
    config = {title: text(190), "Count": number(width=60)}
    table: Columns = {title: strings, "Count": counts}
    key = f"corpus_item_{hash(strings)}"
    row = pick_row(table, range(len(strings)), "item", key=key, config=config, most_rows=PAGE)
    more = f" The commonest {MOST_LISTED:,} are listed; the CSV has all." if len(rows) > MOST_LISTED else ""
    st.caption(f"{len(rows):,} different.{more}")
    return strings[row]


def _concordance(hits: pd.DataFrame, narrow: bool) -> pd.Series:
    """The chosen hit."""
    side, middle = (205, 290) if narrow else (300, 440)  # pixels

    def columns(places: Ints) -> Columns:
        matches = [match for _, match in to_matches(hits.loc[places])]
        room = side // 7
        lefts = [match.context()[0] for match in matches]
        return {
            "Document": [match.sentence.document for match in matches],
            "Left": [left if len(left) <= room else "… " + left[-room:].partition(" ")[2] for left in lefts],
            "Match": [match.text or match.label for match in matches],
            "Right": [match.context()[1] for match in matches],
            **({} if narrow else {"Label": [match.label for match in matches]}),
        }

    config = {
        "Document": text(90 if narrow else 110),
        "Left": st.column_config.TextColumn(width=side, alignment="right"),
        "Match": text(middle),
        "Right": text(side),
        "Label": text(80),
    }
    places = np.asarray(hits.index)
    return hits.iloc[pick_paged(places, "hit", columns, config, "Click a line to see its tree.", PAGE)]


def _for_exercises(hits: pd.DataFrame) -> Iterator[Sentence]:
    """The sentences that can be exercises. If none can, a few to say why."""
    ids, found = hits["entry"].unique().tolist(), False
    for batch in batched(ids, 100):
        for entry in get_entries(batch):
            if not unsuitable(entry.sentence):
                found = True
                yield entry.sentence
    if not found:
        yield from (entry.sentence for entry in get_entries(ids[:3]))
