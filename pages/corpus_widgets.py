"""Choosing a corpus and one of its sentences, on any page. Both are kept in the address."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nestnp.core.workspace.corpora import Corpus, list_corpora
from nestnp.core.workspace.demo import ensure_demo
from nestnp.core.workspace.entries import Entry, get_entries
from nestnp.pages.links import page
from nestnp.pages.widgets import notice

T = TypeVar("T")
LAST_CORPUS = "last_corpus"  # so that the choice follows the user from page to page


def pick_corpus(label: str = "Corpus", *, link: bool = True, width: int = 280) -> Corpus | None:
    """The corpus in `?corpus=ID`. If the workspace has none, this says so, with a `link` to add one."""
    ensure_demo()
    corpora = {corpus.id: corpus for corpus in list_corpora()}
    if not corpora:
        notice("There is no corpus yet. Add a treebank, a text or an open corpus.")
        if link:
            st.page_link(
                page("corpus"), label="Add a corpus", icon=":material/add:", query_params={"panel": "add"}
            )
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
    for name in ("entry", "step", "hit", "item"):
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


def remembered(name: str, key: Hashable, compute: Callable[[], T]) -> T:
    """The session's last result under this name, if it was for the same key. `compute` may draw progress."""
    slot = f"corpus_last_{name}"
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = (key, compute())
    result: T = st.session_state[slot][1]
    return result


@contextmanager
def progress_bar(text: str, on_stop: Callable[[], None] | None = None) -> Iterator[Callable[..., None]]:
    """A bar that appears only if the work takes a moment. A click elsewhere stops the work at an update.

    An update gives the share that is done, or None if that has not changed. `on_stop` adds a Stop button.
    """
    place, shown, done = st.empty(), monotonic(), 0.0
    bar: DeltaGenerator | None = None

    def update(share: float | None) -> None:
        nonlocal shown, done, bar
        done = done if share is None else min(share, 1.0)
        if monotonic() - shown < 0.3:
            return
        shown = monotonic()
        if bar is None:
            row = place.container(horizontal=True, vertical_alignment="bottom")
            bar = row.progress(done, text)
            if on_stop:
                row.button("Stop", icon=":material/stop:", on_click=on_stop)
        bar.progress(done, text)

    try:
        yield update
    finally:
        place.empty()
