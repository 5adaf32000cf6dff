"""The app's pages, and opening a sentence on another one."""

import importlib
import re
from contextlib import suppress
from typing import NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import NameTaken, add_corpus, get_corpus
from nestnp.core.workspace.entries import Entry, append, list_entries
from nestnp.pages.access import is_owner
from nestnp.pages.widgets import available_models

# Each is a module of this package with a `show` function. The first is the home page.
PAGES = {
    "parse": ":material/account_tree:",
    "corpus": ":material/library_books:",
    "evaluate": ":material/rule:",
    "annotate": ":material/edit_note:",
    "train": ":material/model_training:",
    "learn": ":material/school:",
}
SCRATCH = "Scratch"  # the corpus that takes in a sentence from outside the workspace


def page(name: str) -> st.Page:
    """A page, for `st.page_link` and `st.switch_page`. Its module is imported on the first visit."""

    def show() -> None:
        importlib.import_module(f"nestnp.pages.{name}").show()

    # No icon: Streamlit would fetch it from Google for the browser's tab.
    return st.Page(show, title=name.title(), url_path=name, default=name == "parse")


def open_page(name: str, query: dict[str, str]) -> NoReturn:
    """Switch pages. Streamlit refuses a parameter that a widget of the old page is bound to: free it."""
    context = get_script_run_ctx()
    assert context
    with context.session_state.query_params() as params:
        for binding in filter(None, map(params.get_binding_for_param, query)):
            params.unbind_widget(binding.widget_id)
    st.switch_page(page(name), query_params=query)


def parse_query(sentence: Sentence) -> dict[str, str]:
    """The query that has the Parse page parse exactly these words, with the model that parsed them."""
    words = (re.sub(r"\s", "\N{NO-BREAK SPACE}", word, flags=re.ASCII) for word in sentence.words)
    model = {"model": sentence.model} if sentence.model in (m.name for m in available_models()) else {}
    return {"text": " ".join(words), "input": "tokens", **model}


def open_in(subject: Entry | Sentence, *, here: str, key: str = "open") -> None:
    """A row of buttons that open a sentence, or a corpus's entry, on the pages other than `here`."""
    sentence = subject.sentence if isinstance(subject, Entry) else subject
    gold = sentence.known != "nothing" and not sentence.model
    names = ["parse", *(["corpus", *(["evaluate"] if gold else []), "annotate"] if is_owner() else [])]
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if names != [here]:
            st.caption("Open in", width="content")
        for name in names:
            stored = isinstance(subject, Entry) or name == "parse"
            hint = f"Open this sentence on the {name.title()} page."
            hint += "" if stored else f" It is added to the corpus “{SCRATCH}”."
            if name != here and st.button(
                name.title(), key=f"{key}_{name}", icon=PAGES[name], type="tertiary", help=hint
            ):
                query = parse_query(sentence) if name == "parse" else _entry_query(subject)
                open_page(name, query)


def _entry_query(subject: Entry | Sentence) -> dict[str, str]:
    entry = subject if isinstance(subject, Entry) else _in_scratch(subject)
    return {"corpus": str(entry.corpus), "entry": str(entry.id)}


def _in_scratch(sentence: Sentence) -> Entry:
    """The sentence's entry in the scratch corpus. The same tree is added only once."""
    with suppress(NameTaken):
        add_corpus(SCRATCH, [sentence])
    corpus = get_corpus(SCRATCH)
    for entry in list_entries(corpus.id):
        known = entry.original
        if (known.words, known.merges, known.model) == (sentence.words, sentence.merges, sentence.model):
            return entry
    append(corpus.id, [sentence])
    return next(iter(list_entries(corpus.id, start=corpus.size)))
