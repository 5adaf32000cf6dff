"""Learn: the teacher gathers sentences, checks their NPs and saves them as an exercise set."""

from dataclasses import replace

import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.core.exercise_sets import Exercise, ExerciseSet, difficulty, unsuitable, with_rivals
from nestnp.core.formats import brackets, read_string
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.exercises import add_set
from nestnp.core.workspace.predictions import predict
from nestnp.pages import learn_sources
from nestnp.pages.learn_link import Draft, current_draft
from nestnp.pages.learn_widgets import go, picture
from nestnp.pages.widgets import caption, choose, friendly_errors, get_parser, notice, pick_model

SOURCES = {
    "typed": ("Type or paste", learn_sources.typed),
    "search": ("Search a corpus", learn_sources.searched),
    "practice": ("Copy the practice set", learn_sources.practice),
}


def show() -> None:
    draft = current_draft()
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            source = choose(
                "Source", {name: label for name, (label, _) in SOURCES.items()}, "source", "typed"
            )
            st.space("stretch")
            model = pick_model("Model to parse with and play against", explain=False)
        with friendly_errors():
            SOURCES[source][1](draft, model)
    if draft.notices:
        notice("\n".join(draft.notices), "warning")
    if not draft.exercises:
        caption("“Make exercises” on the Parse and Corpus pages also adds a sentence, or a search’s matches.")
        return
    top = st.container()  # under fifty trees nobody would find the button
    faulty = [key for key in list(draft.exercises) if not _review(draft, key)]
    with top, friendly_errors():
        _save(draft, model, ready=not faulty)


def _review(draft: Draft, key: int) -> bool:
    """One exercise to check and correct. False while what is typed cannot be used."""
    answer, note, _ = draft.exercises[key]
    usable = False
    with st.container(border=True, key=f"draft_{key}"):
        tree = st.container()
        nps, notes = st.columns([3, 2])
        with nps, friendly_errors():
            label = "The model’s NPs: check them, and correct the brackets" if answer.model else "NPs"
            typed = st.text_area(label, brackets.to_string(answer), key=f"brackets_{key}", height="content")
            answer = _corrected(answer, typed)
            usable = True
        with notes, st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "Which reading is meant, or a tip"
            note = st.text_input("Note to the student", note, key=f"note_{key}", placeholder=hint)
            st.button("Remove", f"remove_{key}", on_click=draft.remove, args=(key,), type="tertiary")
        with tree:  # only what students are marked on
            marked = tuple(phrase for phrase in answer.phrases if phrase.label in answer.np_labels)
            picture(replace(answer, phrases=marked), f"tree_{key}")
    draft.exercises[key] = Exercise(answer, note)
    return usable


def _corrected(answer: Sentence, typed: str) -> Sentence:
    if typed == brackets.to_string(answer):
        return answer
    found = list(read_string(" ".join(typed.split("\n")), "brackets"))
    if len(found) != 1:
        raise NestnpError("Write one sentence here, such as: [NP [NP the bus] to [NP York]] left")
    corrected = replace(found[0], np_labels=answer.np_labels, model=answer.model)
    if corrected.words == answer.words:
        corrected = replace(answer, phrases=corrected.phrases, known=corrected.known, steps=(), heads=())
    if reason := unsuitable(corrected):
        raise NestnpError(f"This cannot be an exercise. {reason}")
    return corrected


def _save(draft: Draft, model: str, *, ready: bool) -> None:
    exercises = list(draft.exercises.values())
    parsed = any(exercise.answer.model for exercise in exercises)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        draft.title = st.text_input("Title", draft.title, key="set_title", max_chars=100, width=380)
        if st.checkbox("Sort from easy to hard", True):
            exercises.sort(key=lambda exercise: difficulty(exercise.answer))
        # Asked again whenever more sentences arrive.
        checked = not parsed or st.checkbox(
            "I have checked the model’s NPs", key=f"checked_{max(draft.exercises)}"
        )
        st.space("stretch")
        with st.popover("Discard", type="tertiary"):
            st.button("Discard these sentences", on_click=draft.clear)
        saving = st.button(f"Save the set of {len(exercises)}", type="primary")
    if saving:
        if not ready:
            raise NestnpError("Correct or remove the sentence with an error below first.")
        if not checked:
            raise NestnpError("Students are marked against these NPs. Check the model’s, then tick the box.")
        played = with_rivals(exercises, predict(get_parser(model), [e.answer for e in exercises]))
        set_id = add_set(ExerciseSet(draft.title.strip(), played, model))
        draft.clear()
        go(view="results", set=set_id)
        st.rerun()
