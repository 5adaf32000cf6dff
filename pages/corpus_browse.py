"""Browsing a corpus: a page of its sentences, and the chosen one in the player."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from nestnp.core.formats.notices import count
from nestnp.core.search.forest import Ints
from nestnp.core.sentence import Span
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import Entry, NotFound, get_entries, get_entry
from nestnp.pages.corpus_widgets import linked_entry, number_in_address
from nestnp.pages.exports import figure_menu
from nestnp.pages.learn_link import make_exercises_button
from nestnp.pages.links import open_in
from nestnp.pages.player import player
from nestnp.pages.tables import number, pick_row, text
from nestnp.pages.widgets import caption

PAGE = 6
PARTIAL = {
    "nps": "Only the NPs are annotated, so there are no merge steps.",
    "minimal": "Only the smallest NPs are annotated, so there are no merge steps.",
    "nothing": "This sentence has no tree yet.",
}
Columns = Mapping[str, Sequence[Any]]


def show(corpus: Corpus, ids: Ints) -> None:
    linked_entry(corpus)
    config = {"No.": number(width=60), "Sentence": text(720), "Document": text(170), "Genre": text(100)}
    config |= {name: number(width=60) for name in ("Words", "Depth")}
    of = "" if len(ids) == corpus.size else f" of {corpus.size:,}"
    summary = f"{count(len(ids), 'sentence')}{of}. {corpus.credit}"
    chosen = pick_paged(ids, "entry", _columns, config, summary, PAGE)
    show_entry(get_entry(int(ids[chosen])))


def pick_paged(
    values: Ints,
    parameter: str,
    columns: Callable[[Ints], Columns],
    config: Mapping[str, Any],
    summary: str,
    size: int,
) -> int:
    """The place of the value in `?PARAMETER=`, or else 0. Only that value's page of the table is read."""
    places = np.flatnonzero(values == number_in_address(parameter))
    page = int(places[0]) // size if len(places) else 0
    shown, key = values[page * size : (page + 1) * size], f"corpus_{parameter}_page_{page}"
    table = columns(shown)
    if any(len(column) != len(shown) for column in table.values()):
        raise NotFound("This corpus has just been changed elsewhere. Reload the page.")
    name = f"corpus_{parameter}_{hash(shown.tobytes())}"  # other rows are another table, with its own choice
    row = pick_row(table, shown.tolist(), parameter, key=name, config=config, most_rows=size)

    def turn() -> None:
        st.query_params[parameter] = str(values[min((st.session_state[key] - 1) * size, len(values) - 1)])
        st.query_params.pop("step", None)

    with st.container(horizontal=True, vertical_alignment="center", key=f"corpus_pager_{parameter}"):
        caption(summary)
        if len(values) > size:
            st.pagination(-(-len(values) // size), default=page + 1, key=key, on_change=turn)
    return page * size + row


def show_entry(entry: Entry, selected: Span | None = None) -> None:
    sentence = entry.sentence
    place = [sentence.document, f"sentence {entry.position + 1:,}", _origin(entry)]
    with st.container(horizontal=True, vertical_alignment="center"):
        caption(" · ".join(filter(None, place)))
        open_in(entry, here="corpus")
        if not selected and entry.gold:
            make_exercises_button([sentence], key="corpus_sentence")
        with st.container(width="content"):
            figure_menu(sentence, key="corpus")
    note = PARTIAL.get(sentence.known, "")
    player(sentence, key="corpus_player", note=note, selected=selected, address=True)
    if source := sentence.source:
        with st.expander("As the file has it"):
            st.code(source.text, None)


def _origin(entry: Entry) -> str:
    if entry.state != "gold":
        return f"parsed by {entry.sentence.model}, not reviewed" if entry.state == "model" else "not parsed"
    if entry.edited:
        return "corrected here" if entry.edited.merges != entry.original.merges else "reviewed here"
    return "converted from dependencies" if entry.sentence.heads else "gold"


def _columns(ids: Ints) -> Columns:
    entries = get_entries(ids.tolist())
    sentences = [entry.sentence for entry in entries]
    return {
        "No.": [entry.position + 1 for entry in entries],
        "Sentence": [" ".join(sentence.text.split()) for sentence in sentences],
        "Document": [sentence.document for sentence in sentences],
        "Genre": [sentence.genre for sentence in sentences],
        "Words": [len(sentence.words) for sentence in sentences],
        "Depth": [sentence.depth for sentence in sentences],
    }
