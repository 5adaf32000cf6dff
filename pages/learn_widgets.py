"""What the Learn page's views share: the exercise board, tables and the student."""

import re
import secrets
from collections.abc import Callable, Iterable, Sequence
from html import escape

import streamlit as st

from nestnp.core.exercises import Attempt
from nestnp.core.sentence import Sentence
from nestnp.pages import component
from nestnp.pages.player import tree_data
from nestnp.pages.widgets import friendly_errors

COOKIE = "nestnp_student"
COOKIE_SECONDS = 365 * 24 * 3600

Cell = str | tuple[str, str]  # text, or text and its CSS class


def go(**params: str) -> None:
    """Open another view. For a callback, or before `st.rerun`."""
    st.query_params.from_dict(params)


def board(attempt: Attempt, name: str, note: str, on_move: Callable[[int, str], None]) -> None:
    """An exercise in the browser component. `on_move` gets the number of earlier moves, and the move."""

    def deliver(event: component.Event) -> None:
        if event.get("id") == name and isinstance(number := event.get("number"), int):
            with friendly_errors():
                on_move(number, str(event.get("move")))

    built = attempt.sentence
    data = tree_data(built) | {
        "id": name,
        "note": note,
        "cuts": [0, *(end for _, end in attempt.segments)],
        "step": len(built.steps),
        "moves": len(attempt.moves),
        "hinted": attempt.step_hints > 0,
        "feedback": attempt.feedback._asdict(),
    }
    component.mount("exercise", data, key="exercise_board", on_event=deliver)


def picture(sentence: Sentence, key: str, **scene: object) -> None:
    """A tree that follows the page's theme and width. `scene` overrides what draw.js is given."""
    component.mount("picture", tree_data(sentence) | {"under": None} | scene, key=key)


def table(kind: str, header: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> None:
    """A table of literal text, styled by learn.css."""

    def line(cells: Sequence[Cell], tag: str) -> str:
        pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
        return (
            "<tr>"
            + "".join(f'<{tag} class="{style}">{escape(text)}</{tag}>' for text, style in pairs)
            + "</tr>"
        )

    head, body = line(header, "th"), "".join(line(row, "td") for row in rows)
    st.html(
        f'<div class="learn-table {kind}"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
    )


def student_token() -> str:
    """This browser's secret. It lives in a cookie, so a copied address never carries anyone's answers."""
    if COOKIE not in st.session_state:
        saved = str(st.context.cookies.get(COOKIE, ""))
        st.session_state[COOKIE] = saved if re.fullmatch("[0-9a-f]{32}", saved) else secrets.token_hex(16)
    token: str = st.session_state[COOKIE]
    cookie = f"{COOKIE}={token}; path=/; max-age={COOKIE_SECONDS}; samesite=lax"
    st.html(
        f'<script class="learn-unseen">document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True
    )
    return token


def change_student() -> None:
    """For a shared computer. The last student's work stays with the teacher."""
    st.session_state[COOKIE] = secrets.token_hex(16)
    st.query_params.pop("exercise", None)
