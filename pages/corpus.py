"""The Corpus page: browse, search and count a treebank."""

from pathlib import Path

import streamlit as st

from nestnp.core.formats.notices import count
from nestnp.core.workspace.corpora import Corpus, list_corpora
from nestnp.core.workspace.parsing import parsing_of, start_parsing
from nestnp.pages import corpus_add, corpus_browse, corpus_charts, corpus_manage, corpus_search
from nestnp.pages.corpus_filters import filter_sentences
from nestnp.pages.corpus_widgets import pick_corpus
from nestnp.pages.widgets import available_models, get_parser, heading, notice

STYLE = Path(__file__).parent / "assets" / "corpus.css"
VIEWS = {"Browse": corpus_browse.show, "Search": corpus_search.show, "Charts": corpus_charts.show}


def show() -> None:
    st.html(STYLE)
    top = st.container(horizontal=True, vertical_alignment="center")
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        corpus = pick_corpus(link=False, width=240)
    with top:
        heading("Corpus", _summary(corpus) if corpus else "Browse, search and count a treebank.")
        st.button(
            "Add a corpus",
            icon=":material/add:",
            type="secondary" if corpus else "primary",
            on_click=_open_panel,
            args=("add",),
        )
        st.button(
            "Manage", icon=":material/settings:", on_click=_open_panel, args=("manage",), disabled=not corpus
        )
    with st.container():  # one slot, so that what follows keeps its place
        panel = st.query_params.get("panel")
        if panel == "add":
            st.dialog("Add a corpus", width="medium", on_dismiss=_close_panel)(corpus_add.show)()
        elif panel == "manage" and corpus:
            st.dialog("Manage the corpus", width="medium", on_dismiss=_close_panel)(corpus_manage.show)(
                corpus
            )
        corpus_add.report()
        if corpus and corpus.unparsed:
            (_watch_parsing if parsing_of(corpus.id).running else _offer_parsing)(corpus)
    if not corpus:
        return
    ids = filter_sentences(corpus, bar)
    for tab, view in zip(st.tabs(list(VIEWS), key="view", bind="query-params"), VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                if len(ids):
                    view(corpus, ids)
                else:
                    notice("No sentence passes these filters. Clear one to see more.")


def _summary(corpus: Corpus) -> str:
    parsed = corpus.size - corpus.gold - corpus.unparsed
    parts = [count(corpus.size, "sentence"), count(corpus.words, "word")]
    return " · ".join([*parts, *([f"{parsed:,} parsed by a model and not yet reviewed"] if parsed else [])])


def _open_panel(name: str) -> None:
    st.query_params["panel"] = name


def _close_panel() -> None:
    st.query_params.pop("panel", None)


@st.fragment(run_every=1)
def _watch_parsing(shown: Corpus) -> None:
    corpus = next((corpus for corpus in list_corpora() if corpus.id == shown.id), shown)
    parsing = parsing_of(shown.id)
    first_trees = shown.unparsed == shown.size > corpus.unparsed
    if not parsing.running or first_trees:
        st.rerun()
    done = corpus.size - corpus.unparsed
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = f"Parsed {done:,} of {corpus.size:,} sentences. This goes on if you leave the page."
        st.progress(done / corpus.size, text)
        st.button("Stop parsing", on_click=parsing.stop.set, disabled=parsing.stop.is_set())


def _offer_parsing(corpus: Corpus) -> None:
    if error := parsing_of(corpus.id).error:
        notice(error, "error")
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"{count(corpus.unparsed, 'sentence')} still to parse. Choose a model.")
        names = [model.name for model in available_models()]
        name = st.selectbox("Model", names, label_visibility="collapsed", width=180)
        if st.button("Parse them", type="primary", disabled=not name):
            start_parsing(get_parser(name), corpus.id)
            st.rerun()
