"""Learn: a student works through a set of exercises."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from nestnp.core.diff import diff
from nestnp.core.exercise_results import Student, results_csv
from nestnp.core.exercise_sets import ExerciseSet
from nestnp.core.exercises import Attempt
from nestnp.core.formats import decode
from nestnp.core.metrics import Counts, align, score_sentence, total
from nestnp.core.workspace import exercises as store
from nestnp.core.workspace.predictions import predict
from nestnp.models.registry import list_models
from nestnp.pages.access import is_owner
from nestnp.pages.exports import file_stem
from nestnp.pages.learn_widgets import board, change_student, choose, go, student_token
from nestnp.pages.player import Track, player
from nestnp.pages.widgets import caption, friendly_errors, get_parser, literal, notice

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
    if note := exercise_set.exercises[index].note:
        notice(note)
    board(attempts[index], f"{set_id} {index}", partial(store.save_move, set_id, token, index))
    if attempts[index].done:
        with st.container(horizontal=True, vertical_alignment="center"):
            _what_next(set_id, token, attempts, index)
            if name and set_id != store.PRACTICE:
                file_name = f"{file_stem(f'{name} {exercise_set.title}')}.csv"
                data = results_csv([Student(name, attempts)])
                st.download_button("My results", data, file_name, "text/csv", type="tertiary")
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


def _scores(exercise_set: ExerciseSet, attempts: Sequence[Attempt], index: int) -> None:
    finished = [attempt for attempt in attempts if attempt.done]
    attempt, model, overall = attempts[index], exercise_set.model, f"{len(finished)} of {len(attempts)} done"
    you, rival, you_overall, rival_overall = st.columns(4, border=True)
    with you:
        _score("You", attempt.counts, SCORING)
    with you_overall:
        _score(f"You, {overall}", total(attempt.counts for attempt in finished))
    # The name comes from a file, so it is never taken for a folder.
    if model not in [info.name for info in list_models()]:
        with rival:
            caption(f"The model “{model}” is not on this computer, so there is no score to compare with.")
        return
    answers = [attempt.answer for attempt in finished]
    parser = get_parser(model)
    pairs = list(align(answers, predict(parser, answers)))
    counts = [score_sentence(*pair).multiword for pair in pairs]
    with rival:
        _score(f"Model {literal(model)}", counts[finished.index(attempt)])
    with rival_overall:
        _score(f"Model {literal(model)}, the same {len(finished)}", total(counts))
    with st.expander("Watch the model do it"):
        gold, predicted = pairs[finished.index(attempt)]
        player(Track(predicted, marks=diff(gold, predicted).marks, parser=parser), key="rival", step=0)


def _score(label: str, counts: Counts, hint: str | None = None) -> None:
    st.metric(label, f"{counts.score.f1:.0f}%", help=hint)
    caption(f"{counts.right} of {counts.gold} NPs found, {counts.predicted - counts.right} wrong")
