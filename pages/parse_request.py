"""What the Parse page is asked to show. The address bar holds it, so every view is a link."""

import re
from dataclasses import dataclass
from typing import Literal, cast, get_args
from urllib.parse import parse_qsl, quote

import streamlit as st

from nestnp.core.sentence import Tag
from nestnp.pages import component

Mode = Literal["text", "lines", "tokens", "tree"]
Given = tuple[int, int, Tag]  # a what-if: the step from 0, the word after the pipe, and the pipe's new tag

FIRST_TEXT = "Alice and Ben took the bus to York"
LONGEST_LINK = 6000  # characters of encoded text; servers and proxies refuse much longer addresses


@dataclass
class Request:
    text: str = FIRST_TEXT
    mode: Mode = "text"
    file: str = ""  # the name of the upload that the text came from
    sentence: int = 0
    given: tuple[Given, ...] = ()

    def read(self, text: str, mode: Mode, file: str = "") -> None:
        self.text, self.mode, self.file = text, mode, file
        self.open(0)

    def open(self, sentence: int) -> None:
        self.sentence, self.given = sentence, ()

    @property
    def linkable(self) -> bool:
        return not self.file and len(quote(self.text[: LONGEST_LINK + 1], errors="replace")) <= LONGEST_LINK

    def to_query(self) -> dict[str, str]:
        """Only what differs from a first visit."""
        query = {
            "text": self.text,
            "input": self.mode,
            "sentence": str(self.sentence + 1),
            "whatif": "_".join(f"{step + 1}.{word}.{tag}" for step, word, tag in self.given),
        }
        usual = {"text": FIRST_TEXT, "input": "text", "sentence": "1", "whatif": ""}
        return {name: value for name, value in query.items() if self.linkable and value != usual[name]}

    @classmethod
    def from_query(cls, query: dict[str, str]) -> "Request":
        """Whatever makes no sense in the address is left at its default."""
        mode, number = query.get("input"), query.get("sentence", "")
        return cls(
            text=query.get("text", FIRST_TEXT),
            mode=cast(Mode, mode) if mode in get_args(Mode) else "text",
            sentence=int(number) - 1 if re.fullmatch(r"[1-9][0-9]{0,6}", number) else 0,
            given=read_given(query.get("whatif", "")),
        )


def read_given(text: str) -> tuple[Given, ...]:
    """What-ifs as links and the player write them: "2.4.D_3.2.R", with steps from 1."""
    choices = re.findall(r"([1-9][0-9]{0,3})\.([0-9]{1,4})\.(NP|R|D)", text)
    return tuple((int(step) - 1, int(word), tag) for step, word, tag in choices)


def current_request() -> Request:
    """A link's request, or else the session's, which outlasts a visit to another page."""
    state = st.session_state
    arriving = "parse_mode" not in state  # Streamlit forgets a page's widgets when it is left
    if "parse_request" not in state or (arriving and "text" in st.query_params):
        state.parse_request = Request.from_query(st.query_params.to_dict())

    def follow(event: component.Event) -> None:
        query = dict(parse_qsl(str(event.get("query")), keep_blank_values=True))
        state.parse_request = Request.from_query(query)

    component.mount("history", {}, key="parse_history", on_event=follow)
    request: Request = state.parse_request
    return request


def keep_in_address(request: Request) -> None:
    query = request.to_query()
    if query != Request.from_query(st.query_params.to_dict()).to_query():
        st.query_params.from_dict(query)  # widgets keep their part of it, and the player writes `step` again
