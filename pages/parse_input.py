"""The top of the Parse page: the text, examples, an upload, and how to read them."""

from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.core.formats import decode
from nestnp.pages import component
from nestnp.pages.parse_request import FIRST_TEXT, Mode, Request
from nestnp.pages.widgets import available_models, caption, notice

MODES: dict[Mode, str] = {
    "text": "Running text",
    "lines": "A sentence a line",
    "tokens": "Words split by spaces",
    "tree": "Bracketed trees",
}
TREE_FILES = (".mrg", ".ptb", ".penn", ".tree", ".trees", ".conllu", ".jsonl")
UPLOAD_MIB = 4


class Example(NamedTuple):
    text: str
    language: str = "en"


EXAMPLES = {
    "The paper’s": Example(FIRST_TEXT),
    "Two readings": Example("I saw the man with the telescope"),
    "Deep nesting": Example("She found the key to the door of the shed behind the house."),
    "A long one": Example(
        "The committee that the mayor of the city appointed last spring has published a report on the "
        "state of the bridges over the river, which warns that the cost of the repairs to the oldest of "
        "them will exceed the budget for the whole of next year unless the council finds a new source of "
        "money before the winter."
    ),
    "A paragraph": Example(
        "The keeper of the lighthouse kept a diary of every storm. Her notes on the winter of 1911 fill "
        "three boxes in the town archive. A student of marine history found them last year."
    ),
    "A typed tree": Example("[S [NP I] [VP [VP saw [NP the man]] [PP with [NP the telescope]]]]"),
    "Português": Example("A filha do professor comprou um livro sobre a história de Lisboa.", "pt"),
    "Svenska": Example("Ägaren till det röda huset vid sjön säljer en karta över ön.", "sv"),
}


def text_input(request: Request) -> None:
    _set("parse_text", "" if request.file else request.text)
    _set("parse_mode", request.mode)
    with st.container(horizontal=True, vertical_alignment="bottom", key="parse_entry"):
        if request.file:
            notice(f"{request.file}, {len(request.text):,} characters")
            st.button("Close file", icon=":material/close:", on_click=request.read, args=(FIRST_TEXT, "text"))
        else:
            st.text_area(
                "Text",
                key="parse_text",
                height="content",
                placeholder="Type or paste a sentence, a text or a bracketed tree",
                label_visibility="collapsed",
                on_change=lambda: request.read(st.session_state.parse_text, request.mode),
            )
            st.button("Parse", type="primary", key="parse_go")  # leaving the field is what sends the text
        component.mount(
            "enter", {"field": ".st-key-parse_text", "lines": request.mode != "text"}, key="enter"
        )
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        _examples(request)
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            _upload(request)
            st.selectbox(
                "Read as",
                MODES,
                format_func=MODES.__getitem__,
                key="parse_mode",
                width=200,
                label_visibility="collapsed",
                filter_mode=None,
                on_change=lambda: request.read(request.text, st.session_state.parse_mode, request.file),
            )
    if problem := st.session_state.pop("parse_upload_problem", None):
        notice(problem, "error")


def _examples(request: Request) -> None:
    languages = {model.name: model.config.language for model in available_models()}
    offered = {name: example for name, example in EXAMPLES.items() if example.language in languages.values()}

    def choose() -> None:
        if example := offered.get(st.session_state.parse_example):
            request.read(example.text, "text")
            if languages.get(st.session_state.get("model", "")) != example.language:
                st.session_state.model = next(m for m in languages if languages[m] == example.language)

    _set("parse_example", next((name for name in offered if offered[name].text == request.text), None))
    st.pills("Examples", list(offered), key="parse_example", on_change=choose, label_visibility="collapsed")


def _upload(request: Request) -> None:
    # A new key empties the uploader and closes its popover.
    number = st.session_state.setdefault("parse_uploads", 0)

    def read() -> None:
        if file := st.session_state[f"parse_file_{number}"]:
            st.session_state.parse_uploads += 1
            plain: Mode = "text" if request.mode == "tree" else request.mode
            mode: Mode = "tree" if PurePath(file.name).suffix.lower() in TREE_FILES else plain
            try:
                request.read(decode(file.getvalue(), file.name), mode, file.name)
            except NestnpError as error:
                st.session_state.parse_upload_problem = str(error)

    with st.popover("Upload", icon=":material/upload:", type="tertiary", key=f"parse_upload_{number}"):
        st.file_uploader(
            "A text file", key=f"parse_file_{number}", on_change=read, max_upload_size=UPLOAD_MIB
        )
        caption("Plain text, or trees to replay. The file is not kept.")


def _set(key: str, value: object) -> None:
    """Setting a widget to what it has already would wipe what is being typed into it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
