"""The Annotate page: correct a corpus's trees with a model's help."""

import streamlit as st

from nestnp.core.annotation.draft import Scope
from nestnp.core.workspace import review
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import list_entries
from nestnp.pages import annotate_exchange
from nestnp.pages.annotate_editor import Settings, editor
from nestnp.pages.corpus_widgets import pick_corpus, progress_bar
from nestnp.pages.links import PAGES, page
from nestnp.pages.widgets import available_models, get_parser, heading, notice

QUEUES: dict[str, review.Queue] = {
    "In order": "order",
    "Least sure first": "unsure",
    "Unfinished": "drafts",
    "Skipped": "skipped",
    "Flagged": "flagged",
    "Commented": "commented",
    "Disputed": "disputed",
}
SCOPES: dict[str, Scope] = {"NPs": "nps", "Whole tree": "tree"}
NO_MODEL = "No model"


def show() -> None:
    heading("Annotate", "Correct a tree, and the model parses around your correction. Accept makes it gold.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = pick_corpus(width=240)
        if corpus is None:
            return
        settings = _settings(corpus)
        st.space("stretch")
        annotate_exchange.agreement_menu(corpus)
        with st.container(width=135):
            annotate_exchange.export_menu(corpus)
    with st.container():  # one slot, so that the editor keeps its place
        _rank(corpus, settings)
    editor(corpus, settings)
    with st.container(horizontal=True):
        add = {"panel": "add"}
        st.page_link(page("corpus"), label="Add a text or a treebank", icon=PAGES["corpus"], query_params=add)
        query = {"corpus": str(corpus.id)}
        st.page_link(page("train"), label="Train on this corpus", icon=PAGES["train"], query_params=query)


def _settings(corpus: Corpus) -> Settings:
    def from_the_top() -> None:
        st.query_params.pop("entry", None)

    queue = st.selectbox(
        "Queue", list(QUEUES), key="queue", bind="query-params", on_change=from_the_top, width=160
    )
    scope = st.selectbox(
        "Review",
        list(SCOPES),
        width=135,
        key="scope",
        bind="query-params",
        help="What Accept makes gold. With NPs, the model’s other phrases and parts of speech stay unknown.",
    )
    model = _pick_model(corpus)
    reparse = st.toggle(
        "Re-parse",
        value=True,
        key="reparse",
        bind="query-params",
        help="After each correction the model parses the rest around it. A gold tree is never re-parsed.",
    )
    return Settings(QUEUES[queue], SCOPES[scope], model, reparse)


def _pick_model(corpus: Corpus) -> str | None:
    """By default the one that parsed the corpus, as it knows the language."""
    names = [model.name for model in available_models()]
    arrived = "model" not in st.session_state
    changed = st.session_state.get("annotate_corpus") != corpus.id
    st.session_state["annotate_corpus"] = corpus.id
    if "model" not in st.query_params if arrived else changed:
        for entry in list(list_entries(corpus.id, 0, 1)):
            if entry.original.model in names:
                st.session_state["model"] = entry.original.model
    name = st.selectbox("Model", [*names, NO_MODEL], key="model", bind="query-params", width=150)
    return None if name == NO_MODEL else name


def _rank(corpus: Corpus, settings: Settings) -> None:
    if settings.queue != "unsure":
        return
    if not settings.model:
        notice("Choose a model to see the sentences that it is least sure of first.")
        return
    with progress_bar("Finding the sentences that the model is least sure of") as update:
        for share in review.rank(get_parser(settings.model), corpus.id):
            update(share)
