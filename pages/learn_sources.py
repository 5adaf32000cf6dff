"""Learn: where the sentences of a new exercise set come from."""

from collections.abc import Iterator
from itertools import islice

import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.core.exercise_examples import practice_set
from nestnp.core.exercise_sets import MAX_EXERCISES, MAX_WORDS, unsuitable
from nestnp.core.formats import NotACorpus, read_string
from nestnp.core.search.engine import Search
from nestnp.core.search.examples import EXAMPLES
from nestnp.core.sentence import Sentence
from nestnp.core.text import split_text
from nestnp.core.workspace.queries import Filter, find, select, to_matches
from nestnp.pages.corpus_widgets import pick_corpus, progress_bar
from nestnp.pages.learn_link import Draft
from nestnp.pages.widgets import caption, get_parser

EXAMPLE = "The lid of the jar is stuck.\nA friend of my brother’s boss called."


def typed(draft: Draft, model: str) -> None:
    label, key = "Sentences, one a line, or bracketed trees", f"sentences_{max(draft.exercises, default=-1)}"
    text = st.text_area(label, placeholder=EXAMPLE, key=key)
    if _adding(draft):
        draft.add(_read(text, model))
        st.rerun()


def searched(draft: Draft, model: str) -> None:
    titles = {example.pattern: f"{example.title}:  {example.pattern}" for example in EXAMPLES}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not (corpus := pick_corpus(width=220)):
            return
        pattern = st.selectbox(
            "Choose a pattern, or type one",
            titles,
            format_func=lambda pattern: titles.get(pattern, pattern),
            accept_new_options=True,
        )
        longest = st.number_input("Most words", 2, MAX_WORDS, 20, width=130)
        wanted = st.number_input("How many", 1, MAX_EXERCISES, 5, width=130)
    if _adding(draft) and pattern:
        with progress_bar("Searching") as update:
            hits = find(corpus, Search(pattern), update).drop_duplicates("entry")
        short = hits[hits["entry"].isin(select(corpus, Filter(length=(2, longest))))]
        present = {exercise.answer.words for exercise in draft.exercises.values()}
        sentences = (match.sentence for _, match in to_matches(short))
        found = list(islice((s for s in sentences if s.words not in present and not unsuitable(s)), wanted))
        draft.add(found)
        if len(found) < wanted:
            draft.notices.append(
                f"Found {len(found)} of {wanted}. Sentences that match, at any length: {len(hits)}. "
                "For more, allow more words, or try another pattern or corpus."
            )
        st.rerun()


def practice(draft: Draft, model: str) -> None:
    exercises = practice_set().exercises
    caption(
        f"Copy the {len(exercises)} built-in exercises with their notes, then keep or change what you like."
    )
    if _adding(draft):
        draft.add(exercises)
        st.rerun()


def _adding(draft: Draft) -> bool:
    return st.button("Add to the set", type="secondary" if draft.exercises else "primary")


def _read(text: str, model: str) -> Iterator[Sentence]:
    if not text.strip():
        raise NestnpError("Type or paste some sentences first.")
    try:
        yield from read_string(text)
    except NotACorpus:
        parser = get_parser(model)
        yield from parser.stream(split_text(text, parser.config.language, "lines"))
