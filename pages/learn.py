"""The Learn page: a lesson and exercises, and for the teacher new sets and the class's results."""

from pathlib import Path

import streamlit as st

from nestnp.pages import learn_exercises, learn_lesson, learn_new_set, learn_results
from nestnp.pages.access import is_owner
from nestnp.pages.widgets import choose, heading

STYLE = Path(__file__).parent / "assets" / "learn.css"
FOR_ALL = {"lesson": ("Lesson", learn_lesson.show), "exercises": ("Exercises", learn_exercises.show)}
FOR_TEACHER = {"new": ("Make a set", learn_new_set.show), "results": ("Sets and results", learn_results.show)}


def show() -> None:
    views = FOR_ALL | FOR_TEACHER if is_owner() else FOR_ALL
    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Learn", "How nested noun phrases are built, and a chance to try it.")
        labels = {name: label for name, (label, _) in views.items()}
        view = choose("View", labels, "view", "exercises" if "set" in st.query_params else "lesson")
    views[view][1]()
