"""Choosing a corpus and one of its sentences, on any page. Both are kept in the address."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

import streamlit as st

from nestnp.core.workspace.corpora import Corpus, list_corpora
from nestnp.core.workspace.demo import ensure_demo
from nestnp.core.workspace.entries import Entry, get_entries
from nestnp.pages.links import page
from nestnp.pages.widgets import notice

if TYPE_CHECKING:
    from nestnp.core.workspace.index import Progress

LAST_CORPUS = "last_corpus"  # so that the choice follows the user from page to page


def pick_corpus(label: str = "Corpus", *, link: bool = True, width: int = 280) -> Corpus | None:
    """The corpus in `?corpus=ID`. If the workspace has none, this says so, with a `link` to add one."""
    ensure_demo()
    corpora = {corpus.id: corpus for corpus in list_corpora()}
    if not corpora:
        notice("There is no corpus yet. Add a treebank or a text on the Corpus page.")
        if link:
            st.page_link(page("corpus"), label="Add a corpus", icon=":material/add:")
        return None
    asked = number_in_address("corpus")
    if asked is not None and asked not in corpora:
        st.toast("The corpus in this link is not in the workspace. It may have been deleted.")
    chosen = next(id for id in (asked, st.session_state.get(LAST_CORPUS), *corpora) if id in corpora)
    if chosen != asked:
        st.query_params["corpus"] = str(chosen)
    st.session_state[LAST_CORPUS] = st.session_state["corpus_picker"] = chosen
    st.selectbox(
        label,
        list(corpora),
        format_func=lambda id: corpora[id].name,
        key="corpus_picker",
        on_change=lambda: open_corpus(st.session_state["corpus_picker"]),
        width=width,
    )
    return corpora[chosen]


def open_corpus(corpus: int) -> None:
    st.query_params["corpus"] = str(corpus)
    for name in ("entry", "step"):
        st.query_params.pop(name, None)


def linked_entry(corpus: Corpus) -> Entry | None:
    """The sentence in `?entry=ID`, if it is one of this corpus's."""
    if (id := number_in_address("entry")) is None:
        return None
    entry = next((entry for entry in get_entries([id]) if entry.corpus == corpus.id), None)
    if not entry:
        del st.query_params["entry"]
        st.toast("The sentence in this link is gone. It may have been joined to the one before it.")
    return entry


def number_in_address(name: str) -> int | None:
    text = st.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 18 else None


@contextmanager
def progress_bar(text: str) -> Iterator["Progress"]:
    """A bar that appears only if the work takes a moment. A click elsewhere stops the work at an update."""
    place, shown = st.empty(), monotonic()

    def update(share: float) -> None:
        nonlocal shown
        if monotonic() - shown > 0.3:
            shown = monotonic()
            place.progress(min(share, 1.0), text)

    try:
        yield update
    finally:
        place.empty()
