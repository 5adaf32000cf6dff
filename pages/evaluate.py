"""The Evaluate page: score a model against gold trees, and see where it goes wrong."""

import streamlit as st

from nestnp.core.metrics import METRICS
from nestnp.core.results import overall
from nestnp.pages import evaluate_charts, evaluate_compare, evaluate_lists
from nestnp.pages.corpus_widgets import pick_corpus
from nestnp.pages.evaluate_scoring import Scored, get_system, score, system_names, upload_predictions
from nestnp.pages.links import page
from nestnp.pages.widgets import heading, literal, notice

VIEWS = {
    "Sentences": evaluate_lists.sentences,
    "Errors": evaluate_lists.errors,
    "Charts": evaluate_charts.show,
    "Compare": evaluate_compare.show,
    "Gold check": evaluate_lists.gold_check,
}


def show() -> None:
    heading("Evaluate", "Score a model against gold trees, and find the step where it went wrong.")
    columns = st.columns([4, 3, 3, 2.2], vertical_alignment="bottom")
    with columns[0]:
        corpus = pick_corpus()
    with columns[3]:
        upload_predictions()
    names = system_names()
    first = columns[1].selectbox("Model", names, key="model", bind="query-params")
    second = columns[2].selectbox(
        "Compare with", names, None, key="second", placeholder="No second model", bind="query-params"
    )
    if corpus is None:
        return
    if not corpus.gold:
        notice(f"“{corpus.name}” has no gold trees yet. Correct or accept some, and they are scored here.")
        st.page_link(page("annotate"), label="Annotate this corpus", query_params={"corpus": str(corpus.id)})
        return
    systems = [get_system(name, corpus) for name in dict.fromkeys([first, second]) if name]
    with st.container():  # one slot, so that what follows keeps its place with or without a progress bar
        scored = score(corpus, systems)
    if not scored.ids:
        return
    _headline(scored)
    for tab, view in zip(st.tabs(list(VIEWS), key="view", bind="query-params"), VIEWS.values(), strict=True):
        if tab.open:
            with tab:
                view(scored)


def _headline(scored: Scored) -> None:
    first, *others = map(overall, scored.results)
    for column, (name, meaning) in zip(st.columns(len(METRICS)), METRICS.items(), strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            if name not in first:
                st.metric(f"{name} F1", "–", help=meaning)
                st.caption("Needs phrase categories on both sides.")
                continue
            st.metric(f"{name} F1", f"{first[name].f1:.2f}", help=meaning)
            st.caption(f"Precision {first[name].precision:.1f} · Recall {first[name].recall:.1f}")
            if others and name in others[0]:
                f1, other = others[0][name].f1, literal(scored.systems[1].name)
                st.caption(f"{other}: **{f1:.2f}** ({f1 - first[name].f1:+.2f})")
