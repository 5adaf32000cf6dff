"""The Evaluate page: score a model against gold trees, and see where it goes wrong."""

from pathlib import Path
from typing import Any

import streamlit as st

from nestnp.core.metrics import METRICS, Score
from nestnp.core.results import Result, overall
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import Entry
from nestnp.pages import evaluate_charts, evaluate_chunks, evaluate_compare, evaluate_gold, evaluate_lists
from nestnp.pages.corpus_widgets import linked_entry, pick_corpus
from nestnp.pages.evaluate_scoring import BATCH, Scored, remaining, score
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.evaluate_systems import System, get_system, list_systems, upload_predictions
from nestnp.pages.evaluate_widgets import score_cards
from nestnp.pages.links import page
from nestnp.pages.tables import leave_sentence
from nestnp.pages.widgets import heading, notice

VIEWS = {
    "Sentences": evaluate_lists.sentences,
    "Errors": evaluate_lists.errors,
    "Charts": evaluate_charts.show,
    "Compare": evaluate_compare.show,
    "Gold check": evaluate_gold.show,
}


def show() -> None:
    st.html(Path(__file__).parent / "assets" / "evaluate.css")
    heading("Evaluate", "Score a model against gold trees, and find the step where it went wrong.")
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        corpus = pick_corpus()
    if corpus is None:
        return
    if not corpus.gold:
        notice(
            f"“{corpus.name}” has no gold trees yet, and a model’s own trees are never scored as gold. "
            "Correct or accept some, and they are scored here."
        )
        st.page_link(
            page("annotate"),
            label="Annotate this corpus",
            icon=":material/edit_note:",
            query_params={"corpus": str(corpus.id)},
        )
        return
    with bar:
        names = _pick_systems(corpus)
    with st.container():  # one slot, so that what follows keeps its place with or without messages
        scored = _score(corpus, [get_system(name, corpus) for name in names], linked_entry(corpus))
    if not scored.ids:
        return
    if scored.systems[0].flat:
        evaluate_chunks.show(scored)
        return
    score_cards(METRICS, scored.once(_overall), names, "Needs phrase categories on both sides")
    tabs = st.tabs(list(VIEWS), key="view", bind="query-params", on_change=leave_sentence)
    for tab, view in zip(tabs, VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                view(scored)


def _pick_systems(corpus: Corpus) -> list[str]:
    """One system, or two of a kind: parsers and chunkers are not scored alike."""
    pickers = st.container(horizontal=True, width="content")
    upload_predictions(corpus)
    flat = list_systems(corpus)
    if not flat:
        notice("No model is installed. Train one, or upload a file of predictions.")
        st.stop()
    first = pickers.selectbox("Model", list(flat), key="model", bind="query-params", width=250)
    second = pickers.selectbox(
        "Compare with",
        [name for name in flat if name != first and flat[name] == flat[first]],
        index=None,
        placeholder="No second model",
        key="second",
        bind="query-params",
        width=250,
    )
    return [first, second] if second else [first]


def _score(corpus: Corpus, systems: list[System], linked: Entry | None) -> Scored[Any]:
    """A linked sentence does not wait for the rest of a large corpus."""
    if linked and linked.gold and not systems[0].flat and remaining(corpus, systems) > 4 * BATCH:
        above = st.container()
        show_sentence(systems, linked.id)
        with above:
            score(corpus, systems)
        st.rerun()
    return score(corpus, systems)


def _overall(scored: Scored[Result]) -> list[dict[str, Score]]:
    return [overall(results) for results in scored.results]
