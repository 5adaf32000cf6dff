"""The exercise set that a teacher is putting together, and the button that adds to it from other pages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

import streamlit as st

from nestnp.core.exercise_sets import MAX_EXERCISES, Exercise, unsuitable
from nestnp.core.home import home
from nestnp.core.sentence import Sentence
from nestnp.pages.access import is_owner
from nestnp.pages.links import open_page

_keys = count()


@dataclass
class Draft:
    title: str = ""
    exercises: dict[int, Exercise] = field(default_factory=dict)  # by a key for their widgets
    notices: list[str] = field(default_factory=list)  # about the latest addition

    def add(self, sentences: Iterable[Sentence | Exercise]) -> None:
        room = MAX_EXERCISES - len(self.exercises)
        offered = list(islice(sentences, room + 1))
        self.notices = []
        if len(offered) > room:
            self.notices.append(f"A set holds {MAX_EXERCISES} sentences, so the rest were left out.")
        for item in offered[:room]:
            sentence, note, _ = item if isinstance(item, Exercise) else Exercise(item)
            present = [(answer.words, answer.multiword_nps) for answer, *_ in self.exercises.values()]
            reason = unsuitable(sentence)
            if not reason and (sentence.words, sentence.multiword_nps) in present:
                reason = "It is in the set already."
            if reason:
                self.notices.append(f"Left out “{sentence.text[:80]}”. {reason}")
            else:
                self.exercises[next(_keys)] = Exercise(sentence, note)

    def remove(self, key: int) -> None:
        self.exercises.pop(key, None)

    def clear(self) -> None:
        self.title, self.exercises, self.notices = "", {}, []


def current_draft() -> Draft:
    """The owner's unsaved set. It outlasts a reload, and every tab adds to the same one."""
    return _draft(home())


@st.cache_resource(show_spinner=False)
def _draft(workspace: Path) -> Draft:
    return Draft()


def make_exercises_button(
    sentences: Iterable[Sentence] | Callable[[], Iterable[Sentence]], *, key: str, title: str = ""
) -> None:
    """Add sentences to the new exercise set, and open it. A function is called only on a click."""
    if is_owner() and st.button(
        "Make exercises",
        key=f"{key}_exercises",
        icon=":material/school:",
        type="tertiary",
        help="Add to a new exercise set on the Learn page.",
    ):
        draft = current_draft()
        draft.title = draft.title or title
        draft.add(sentences() if callable(sentences) else sentences)
        open_page("learn", {"view": "new"})
