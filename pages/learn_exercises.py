"""Learn: a student works through a set of exercises."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from nestnp.core.diff import diff
from nestnp.core.exercise_handins import write_handin
from nestnp.core.exercise_results import Student, rival_counts
from nestnp.core.exercise_sets import Exercise, ExerciseSet, with_rivals
from nestnp.core.exercises import Attempt
from nestnp.core.formats import decode
from nestnp.core.metrics import Counts, align, total
from nestnp.core.workspace import exercises as store
from nestnp.core.workspace.predictions import predict
from nestnp.pages.access import is_owner
from nestnp.pages.exports import file_stem
from nestnp.pages.learn_widgets import board, change_student, go, student_token
from nestnp.pages.links import open_in
from nestnp.pages.player import Track, player
from nestnp.pages.widgets import (
    available_models,
    caption,
    choose,
    friendly_errors,
    get_parser,
    literal,
    notice,
)

SCORING = (
    "F1 over the NPs of two words or more. For you, first tries count: an NP that had to be corrected or "
    "shown is not found, and a wrong NP counts against you, as it does for the model."
)


def show() -> None:
    token = student_token()
    name = store.student_name(token)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        set_id = _pick_set()
        if is_owner():
            _open_file()
        if name:
            st.space("stretch")
            hint = "On a shared computer: start afresh as someone else. This work stays with the teacher."
            st.button(f"Not {literal(name)}?", type="tertiary", on_click=change_student, help=hint)
    exercise_set = store.get_set(set_id)
    if set_id != store.PRACTICE and not name:
        _ask_name(token, len(exercise_set.exercises))
        return
    attempts = store.load_attempts(set_id, token)
    index = _pick_exercise(attempts)
    note = (
        exercise_set.exercises[index].note or "Build every NP, the small ones first, then join what is left."
    )
    board(attempts[index], f"{set_id} {index}", note, partial(store.save_move, set_id, token, index))
    with st.container(horizontal=True, vertical_alignment="center"):
        if attempts[index].done:
            _what_next(set_id, token, attempts, index)
        # In a classroom the teacher has the answers already.
        if name and set_id != store.PRACTICE and is_owner() and any(attempt.done for attempt in attempts):
            _hand_in(exercise_set, Student(name, attempts, token))
    if attempts[index].done:
        _scores(exercise_set, attempts, index)


def _pick_set() -> str:
    """A student sees the built-in set and the one in their link, never the teacher's list."""
    titles = {store.PRACTICE: "Practice, from easy to hard"} | (store.list_sets() if is_owner() else {})
    if (asked := st.query_params.get("set")) and asked not in titles:
        with friendly_errors():
            store.get_set(asked)
            st.session_state["linked_set"] = asked
    if title := store.list_sets().get(linked := st.session_state.get("linked_set", "")):
        titles[linked] = title
    return choose("Exercise set", titles, "set", store.PRACTICE, menu=True)


def _open_file() -> None:
    def load() -> None:
        if file := st.session_state["exercise_file"]:
            with friendly_errors():
                loaded = ExerciseSet.from_json(decode(file.getvalue(), file.name), file.name)
                go(view="exercises", set=store.find_set(loaded) or store.add_set(loaded))

    with st.popover("Open a file", icon=":material/upload:"):
        st.file_uploader("An exercise set from your teacher", key="exercise_file", on_change=load)


def _ask_name(token: str, size: int) -> None:
    with st.form("student", width=560):
        caption(f"Exercises in this set: {size}. The teacher sees your results; other students do not.")
        name = st.text_input("Your name", max_chars=store.MAX_NAME)
        if st.form_submit_button("Start", type="primary"):
            with friendly_errors():
                store.name_student(token, name)
                st.rerun()


def _pick_exercise(attempts: Sequence[Attempt]) -> int:
    labels = {str(number): f"{number} ✓" if a.done else str(number) for number, a in enumerate(attempts, 1)}
    unfinished = next((number for number, attempt in enumerate(attempts, 1) if not attempt.done), 1)
    chosen = choose("Exercise", labels, "exercise", str(unfinished))
    if st.query_params.get("exercise") != chosen:
        st.query_params["exercise"] = chosen  # or finishing it would turn the page at once
    return int(chosen) - 1


def _what_next(set_id: str, token: str, attempts: Sequence[Attempt], index: int) -> None:
    onward = [*range(index, len(attempts)), *range(index)]
    if left := [other for other in onward if not attempts[other].done]:
        params = {"view": "exercises", "set": set_id, "exercise": str(left[0] + 1)}
        st.button("Next exercise", type="primary", on_click=go, kwargs=params)
    else:
        notice("You have finished the set.", "success")
    if set_id == store.PRACTICE:
        st.button("Try it again", type="tertiary", on_click=store.restart_practice, args=(token, index))


def _hand_in(exercise_set: ExerciseSet, student: Student) -> None:
    st.space("stretch")
    st.download_button(
        "Answers to hand in",
        write_handin(exercise_set, student),
        f"{file_stem(f'{student.name} {exercise_set.title}')}.answers.json",
        "application/json",
        icon=":material/download:",
        help="If your teacher gave you this set as a file, send them this one.",
        on_click="ignore",
    )


def _scores(exercise_set: ExerciseSet, attempts: Sequence[Attempt], index: int) -> None:
    finished = [number for number, attempt in enumerate(attempts) if attempt.done]
    here, overall = st.columns(2, border=True)
    here.markdown("**This sentence**", help=SCORING)
    overall.markdown(f"**So far: {len(finished)} of {len(attempts)} done**")
    (you, rival), (you_overall, rival_overall) = here.columns(2), overall.columns(2)
    with you:
        _score("You", attempts[index].counts)
    with you_overall:
        _score("You", total(attempts[number].counts for number in finished))
    with rival:
        played = _played([exercise_set.exercises[number] for number in finished], exercise_set.model)
        if not played:
            return
        counts, label = rival_counts(played), f"Model {literal(exercise_set.model)}"
        _score(label, counts[finished.index(index)])
    with rival_overall:
        _score(label, total(counts))
    answer, _, parsed = played[finished.index(index)]
    if parsed and answer.model == parsed.model and answer.multiword_nps == parsed.multiword_nps:
        caption("The model had it easy here: the answer is its own parse, which the teacher accepted.")
    if parsed:
        with st.expander("Watch the model do it"):
            ((gold, predicted),) = align([answer], [parsed])
            player(Track(predicted, marks=diff(gold, predicted).marks), key="rival", step=0)
    open_in(answer, here="learn")


def _played(exercises: Sequence[Exercise], model: str) -> Sequence[Exercise]:
    """Each with the model's parse, from the set or else made now. Empty if there is no model."""
    if all(exercise.rival for exercise in exercises):
        return exercises
    # The name may come from a file, so it is never taken for a folder.
    if model not in [info.name for info in available_models()]:
        caption(f"The model “{model}” is not on this computer, so there is no score to compare with.")
        return []
    with friendly_errors():
        return with_rivals(exercises, predict(get_parser(model), [e.answer for e in exercises]))
    return []


def _score(label: str, counts: Counts) -> None:
    st.metric(label, f"{counts.score.f1:.0f}%")
    caption(f"{counts.right} of {counts.gold} NPs found, {counts.predicted - counts.right} wrong")
