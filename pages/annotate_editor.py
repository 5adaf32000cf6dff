"""The editor on the page: it saves the browser's actions, moves through the queue, and draws the result."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st
from pydantic import ValidationError

from nestnp.core.annotation.actions import Action
from nestnp.core.annotation.assist import Helper, prepare
from nestnp.core.annotation.draft import Scope
from nestnp.core.errors import NestnpError
from nestnp.core.workspace import history
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.database import WorkspaceError
from nestnp.core.workspace.editing import perform
from nestnp.core.workspace.entries import Entry, get_entry
from nestnp.core.workspace.review import Queue, following
from nestnp.pages import component
from nestnp.pages.access import is_owner
from nestnp.pages.annotate_data import editor_data
from nestnp.pages.corpus_widgets import linked_entry
from nestnp.pages.exports import figure_menu
from nestnp.pages.links import open_in
from nestnp.pages.widgets import friendly_errors, get_parser, notice

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

KEY = "editor"
FINISHED = (
    "That was the last one in this queue. Export the gold trees, train on them, or choose another queue."
)
EMPTY: dict[Queue, str] = {
    "flagged": "No sentence is flagged. Press F in the editor to flag one.",
    "commented": "No sentence has a comment. Press C in the editor to write one.",
    "skipped": "No sentence is skipped. Press S in the editor to leave one for later.",
    "drafts": "No sentence has corrections that wait to be accepted.",
    "disputed": "Nothing is disputed. Import a second annotator’s export under “Agreement” to compare.",
}


class Settings(NamedTuple):
    queue: Queue
    scope: Scope
    model: str | None
    reparse: bool


@dataclass
class _Desk:
    """What a session remembers between runs."""

    handled: list[str] = field(default_factory=list)  # the tokens of the last event's finished actions
    entry: int = 0  # the sentence on show
    error: str = ""
    notice: str = ""
    parsers: dict[str, "Parser"] = field(default_factory=dict)  # the one that was last used


@st.fragment
def editor(corpus: Corpus, settings: Settings) -> None:
    if not is_owner():
        return
    desk: _Desk = st.session_state.setdefault("annotate_desk", _Desk())
    messages = st.empty()  # a slot of its own, so that the editor keeps its place and its focus

    def helper() -> "Parser | None":
        if settings.model and settings.model not in desk.parsers:
            with messages:
                desk.parsers = {settings.model: get_parser(settings.model)}
        return loaded()

    def loaded() -> "Parser | None":
        return desk.parsers[settings.model] if settings.model else None

    def save_early(event: component.Event) -> None:
        """Callbacks run even if the user has left for another page. What fails is tried again below."""
        with suppress(NestnpError, ValidationError, KeyError):
            for record in event["actions"] if is_owner() else ():
                if record["kind"] != "go":
                    perform(Action(**record), loaded)

    with friendly_errors():
        _handle(st.session_state.get(KEY, {}).get("event") or {}, desk, corpus, settings.queue, helper)
        if not (entry := _current(corpus, settings.queue)):
            notice(EMPTY[settings.queue])
            return
        if desk.entry not in (0, entry.id):
            desk.error = ""
        desk.entry = entry.id
        head = history.latest(entry)
        data = editor_data(head, settings.scope, helper)
        data |= {"handled": desk.handled, "error": desk.error, "notice": desk.notice}
        data |= {"hasModel": bool(settings.model), "reparse": settings.reparse}
        component.mount("editor", data, key=KEY, on_event=save_early)
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            open_in(entry, here="annotate")
            figure_menu(prepare(head.draft, settings.scope, helper).sentence, key="annotate")


def _handle(event: component.Event, desk: _Desk, corpus: Corpus, queue: Queue, helper: Helper) -> None:
    records = event.get("actions", [])
    desk.handled = [record["token"] for record in records if record["token"] in desk.handled]
    if fresh := [record for record in records if record["token"] not in desk.handled]:
        desk.error = ""
    desk.notice = ""
    for record in fresh:
        try:
            if record["kind"] != "go":
                perform(Action(**record), helper)
            elif not desk.error and (entry := get_entry(record["entry"])).corpus == corpus.id:
                target = following(corpus.id, queue, entry, record["number"], to_do=record["toDo"])
                st.query_params["entry"] = str(target or entry.id)
                desk.notice = "" if target else FINISHED
        except WorkspaceError as error:  # the browser keeps the action, and sends it again
            desk.error = str(error)
            return
        except (NestnpError, OSError, ValidationError) as error:
            desk.error = f"That was not done. {error}"
        desk.handled.append(record["token"])


def _current(corpus: Corpus, queue: Queue) -> Entry | None:
    """The sentence in the address, or else the queue's first that is still to do."""
    if entry := linked_entry(corpus):
        return entry
    if id := following(corpus.id, queue, None, to_do=True) or following(corpus.id, queue, None):
        st.query_params["entry"] = str(id)
        return get_entry(id)
    return None
