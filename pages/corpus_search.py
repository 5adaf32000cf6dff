"""Tree search on the Corpus page."""

from functools import partial

import pandas as pd
import streamlit as st

from nestnp.core.search import PatternError
from nestnp.core.search.engine import Search
from nestnp.core.search.examples import EXAMPLES, SOURCE_EXAMPLES, SYNTAX
from nestnp.core.search.forest import Ints
from nestnp.core.search.names import TooSlow
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.queries import find
from nestnp.pages.corpus_matches import forget_choice, show_hits
from nestnp.pages.corpus_widgets import progress_bar, remembered
from nestnp.pages.widgets import caption, notice

BY_TITLE = {example.title: example for example in (*EXAMPLES, *SOURCE_EXAMPLES)}
STOPPED = "corpus_stopped"  # the search that was stopped, and why


def show(corpus: Corpus, ids: Ints) -> None:
    pattern = _ask()
    job = (corpus, pattern)
    with st.container():
        try:
            if (stopped := st.session_state.get(STOPPED)) and stopped[0] == job:
                notice(stopped[1], "warning")
                return
            hits = remembered("search", job, lambda: _run(corpus, pattern))
        except PatternError as error:
            notice(error.problem, "error")
            st.code(error.pointer, None)
            return
        except TooSlow as error:
            _stop(job, str(error))
            st.rerun()
    passing = hits[hits["entry"].isin(ids)] if len(ids) < corpus.size else hits
    if len(passing):
        show_hits(corpus, passing, (job, hash(ids.tobytes())), pattern, "hit")
    elif len(hits):
        notice(f"The filters hide all {len(hits):,} hits. Clear one to see them.")
    else:
        notice("Nothing matches. Labels and words are case-sensitive: i@york matches York. Try an example.")


def _ask() -> str:
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = st.text_input(
            "Pattern",
            EXAMPLES[0].pattern,
            key="q",
            placeholder=EXAMPLES[0].pattern,
            icon=":material/search:",
            label_visibility="collapsed",
            on_change=_new_search,
            bind="query-params",
        )
        st.button("Search", type="primary", on_click=_new_search)
        with st.popover("Syntax", icon=":material/help:"):
            rows = ("| `{}` | {} |".format(*(cell.replace("|", "\\|") for cell in row)) for row in SYNTAX)
            st.markdown("\n".join(["| Pattern | Finds |", "|---|---|", *rows]))
    pattern = typed if typed.strip() else EXAMPLES[0].pattern
    example = next((example for example in BY_TITLE.values() if example.pattern == pattern), None)
    st.session_state["corpus_example"] = example and example.title
    with st.container(horizontal=True, vertical_alignment="center"):
        st.pills(
            "Examples", list(BY_TITLE), key="corpus_example", on_change=_try, label_visibility="collapsed"
        )
        caption(example.meaning if example else "Click an example to try it.")
    return pattern


def _try() -> None:
    if title := st.session_state["corpus_example"]:
        st.session_state["q"] = BY_TITLE[title].pattern
        _new_search()


def _new_search() -> None:
    st.session_state.pop(STOPPED, None)
    forget_choice()


def _stop(job: tuple[Corpus, str], reason: str) -> None:
    st.session_state[STOPPED] = (job, reason)


def _run(corpus: Corpus, pattern: str) -> pd.DataFrame:
    """Streamlit ends a script at its next drawing after a click, so the bar is drawn even when it stands."""
    stop = partial(_stop, (corpus, pattern), "The search was stopped. Change the pattern, or search again.")
    with progress_bar("Searching. The first search of a corpus also indexes it.", stop) as progress:
        return find(corpus, Search(pattern, pulse=lambda: progress(None)), progress)
