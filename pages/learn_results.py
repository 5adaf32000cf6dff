"""Learn: the teacher hands out a set and follows the class's results."""

from collections.abc import Sequence
from typing import cast

import streamlit as st

from nestnp.core.exercise_handins import read_handin
from nestnp.core.exercise_results import Student, hardest_rows, results_csv, rival_counts, score
from nestnp.core.exercise_sets import ExerciseSet
from nestnp.core.exercises import Attempt
from nestnp.core.formats import decode
from nestnp.core.metrics import total
from nestnp.core.workspace import exercises as store
from nestnp.pages.access import is_owner, student_link
from nestnp.pages.exports import file_stem
from nestnp.pages.learn_link import current_draft
from nestnp.pages.learn_widgets import Cell, go, table
from nestnp.pages.widgets import caption, choose, friendly_errors, literal, notice

REFRESH_SECONDS = 10


def show() -> None:
    if not (titles := store.list_sets()):
        notice("There is no exercise set yet. Make one from your own sentences, or from a search.")
        st.button("Make a set", type="primary", on_click=go, kwargs={"view": "new"})
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        set_id = choose("Exercise set", titles, "set", next(iter(titles)), menu=True)
        st.button("Try it as a student", on_click=go, kwargs={"view": "exercises", "set": set_id})
        st.space("stretch")
        hint = "Add its sentences to a new set, to change them or to use them with another class."
        st.button("Copy to a new set", type="tertiary", on_click=_copy, args=(set_id,), help=hint)
        with st.popover("Delete", type="tertiary", key=f"delete_{set_id}"):
            caption("The set and all its results will be gone for good.")
            st.button("Delete the set and its results", on_click=_delete, args=(set_id,))
    _hand_out(set_id, store.get_set(set_id))
    _results(set_id)


def _copy(set_id: str) -> None:
    with friendly_errors():
        current_draft().add(store.get_set(set_id).exercises)
        go(view="new")


def _delete(set_id: str) -> None:
    with friendly_errors():
        store.delete_set(set_id)
        go(view="results")


def _hand_out(set_id: str, exercise_set: ExerciseSet) -> None:
    by_link, by_file = st.columns(2, border=True)
    with by_link:
        link = student_link("learn", set=set_id)
        st.markdown("**Hand out a link**")
        caption(
            "Students need only a browser, and their results appear below as they work."
            if link
            else "For a link that students open in a browser, start the app with:"
        )
        st.code(link or "nestnp app --share", language=None, wrap_lines=True)
    with by_file:
        st.markdown("**Hand out a file**")
        caption("Students open it in their own nestnp, and send you a file of their answers.")
        with st.container(horizontal=True):
            name = f"{file_stem(exercise_set.title)}.exercises.json"
            data, icon = exercise_set.to_json(), ":material/download:"
            st.download_button(
                "File for students", data, name, "application/json", icon=icon, on_click="ignore"
            )
            with st.popover("Add their answers", icon=":material/upload:"):
                key = f"handins_{set_id}"
                files = st.file_uploader("Students’ answer files", accept_multiple_files=True, key=key)
                taking = st.button("Add to the results", type="primary", disabled=not files)
    for file in files if taking else ():
        with friendly_errors():
            student = read_handin(exercise_set, decode(file.getvalue(), file.name), file.name)
            store.add_handin(set_id, student)
            st.toast(f"Added the answers of {literal(student.name)}.")


@st.fragment(run_every=REFRESH_SECONDS)
def _results(set_id: str) -> None:
    if not is_owner():  # a fragment reruns without the page around it
        return
    with friendly_errors():
        exercise_set = store.get_set(set_id)
        if not (students := store.load_class(set_id)):
            notice("No one has started this set yet. Results appear here as students work.")
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            finished = sum(all(attempt.done for attempt in student.attempts) for student in students)
            st.subheader(f"Class: {len(students)} started, {finished} finished")
            name = f"{file_stem(exercise_set.title)}-results.csv"
            st.download_button("Results as CSV", results_csv(students), name, "text/csv", on_click="ignore")
        _grid(exercise_set, students)
        st.subheader("Hardest exercises")
        if rows := hardest_rows(students):
            table("list", list(rows[0]), ([_cell(*item) for item in row.items()] for row in rows))
        _one_student(set_id, students)


def _grid(exercise_set: ExerciseSet, students: Sequence[Student]) -> None:
    rows: list[list[Cell]] = [
        [
            name,
            _score_cell(score(attempts)),
            str(sum(len(attempt.mistakes) for attempt in attempts)),
            str(sum(attempt.hints for attempt in attempts)),
            *map(_attempt_cell, attempts),
        ]
        for name, attempts, _ in students
    ]
    size = len(exercise_set.exercises)
    if len(counts := rival_counts(exercise_set.exercises)) == size:
        overall, *each = (_score_cell(count.score.f1) for count in (total(counts), *counts))
        rows.append([(f"Model {exercise_set.model}", "model"), overall, "", "", *each])
    table("grid", ["Student", "Score", "Wrong tries", "Hints", *map(str, range(1, size + 1))], rows)
    caption("Scores are F1 over the NPs of two words or more, from first tries. “…” is work in progress.")


def _one_student(set_id: str, students: Sequence[Student]) -> None:
    st.subheader("One student’s answers")
    by_token = {student.token: student for student in students}
    with st.container(horizontal=True, vertical_alignment="center"):
        token = st.selectbox(
            "Student",
            by_token,
            index=None,
            format_func=lambda token: by_token[token].name,
            key=f"student_{set_id}",
            placeholder="Choose a student",
            label_visibility="collapsed",
            width=380,
        )
        if token is None:
            return
        with st.popover("Remove", type="tertiary"):
            caption(f"The answers of {by_token[token].name} will be gone, and they can start the set again.")
            st.button("Remove these answers", on_click=_remove, args=(set_id, token))
    rows: list[list[Cell]] = [
        [str(number), a.answer.text, _attempt_cell(a), str(a.hints), "\n".join(dict.fromkeys(a.mistakes))]
        for number, a in enumerate(by_token[token].attempts, 1)
    ]
    table("list", ["Exercise", "Sentence", "Score", "Hints", "Mistakes"], rows)


def _remove(set_id: str, token: str) -> None:
    with friendly_errors():
        store.remove_student(set_id, token)


def _attempt_cell(attempt: Attempt) -> Cell:
    return _score_cell(score([attempt])) if attempt.done else "…" if attempt.moves else "–"


def _score_cell(value: float | None) -> Cell:
    if value is None:
        return "–"
    return f"{value:.0f}%", "high" if value >= 90 else "middling" if value >= 60 else "low"


def _cell(column: str, value: object) -> Cell:
    return _score_cell(cast(float | None, value)) if column == "Score" else str(value)
