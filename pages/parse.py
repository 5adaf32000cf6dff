"""The Parse page: text in, and its merge replayed."""

from pathlib import Path

import streamlit as st

from nestnp.core.text import check_language
from nestnp.pages.access import is_owner
from nestnp.pages.parse_input import text_input
from nestnp.pages.parse_options import choose_options
from nestnp.pages.parse_request import Request, current_request, keep_in_address
from nestnp.pages.parse_sentence import NEARBY, show_sentence
from nestnp.pages.parse_text import OWNER, STUDENT, ParsedText
from nestnp.pages.widgets import get_parser, heading, notice

STYLE = Path(__file__).parent / "assets" / "parse.css"
BATCH = 16  # sentences that are parsed between two looks at what the user is doing
MOST_PROBLEMS = 5


def show() -> None:
    st.html(STYLE)
    request = current_request()
    heading("Parse", "Type a sentence and watch its noun phrases being built.")
    with st.container(gap="xsmall"):
        text_input(request)
    options = choose_options()
    keep_in_address(request)
    # Whatever comes and goes stays in here, so that the player keeps its place on the page.
    with st.container(key="parse_status"):
        text = _parsed_text(request, options.model)
        with st.spinner("Reading the text"):
            text.split(request.sentence + NEARBY + 1)
        for problem in text.problems[:MOST_PROBLEMS]:
            notice(problem, "error")
        if len(text.problems) > MOST_PROBLEMS:
            notice(f"{len(text.problems) - MOST_PROBLEMS:,} more were left out.", "error")
        if not text.sentences and not text.problems:
            notice("Type or paste a sentence above, or choose one of the examples.")
    if text.sentences:
        request.sentence = min(request.sentence, len(text.sentences) - 1)
        show_sentence(request, text, options)
    if len(text.sentences) > 1 and not text.finished:
        with st.container(key="parse_progress"), st.empty():
            _parse_more(text)
        st.rerun()
    check_language(text.parser.config.language)  # loads the tokeniser while the page is being read


def _parsed_text(request: Request, model: str) -> ParsedText:
    parser = get_parser(model)
    asked = (request.text, request.mode, request.file, parser)
    if st.session_state.get("parse_asked") != asked:
        st.session_state.parse_result = ParsedText(*asked, OWNER if is_owner() else STUDENT)
        st.session_state.parse_asked = asked
    text: ParsedText = st.session_state.parse_result
    return text


def _parse_more(text: ParsedText) -> None:
    """First the sentences in sight, then the rest. A click stops this, and the next run goes on."""
    if text.done < min(NEARBY, len(text.sentences)):
        st.progress(0, "Parsing the next sentences")
        text.parse(NEARBY)
    elif not text.is_split:
        while not text.is_split:
            st.progress(0, f"Found {len(text.sentences):,} sentences")
            text.split(len(text.sentences) + 200)
    else:
        while not text.finished:
            st.progress(text.done / len(text.sentences), f"Parsed {text.done:,} of {len(text.sentences):,}")
            text.parse(BATCH)
