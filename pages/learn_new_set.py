"""Learn: the teacher gathers sentences, checks their NPs and saves them as an exercise set."""

from collections.abc import Iterator
from dataclasses import replace

import streamlit as st

from nestnp.core.drawing import tree_svg
from nestnp.core.errors import NestnpError
from nestnp.core.exercise_examples import practice_set
from nestnp.core.exercise_sets import Exercise, ExerciseSet, difficulty, unsuitable
from nestnp.core.formats import NotACorpus, brackets, read_string
from nestnp.core.sentence import Sentence
from nestnp.core.text import split_text
from nestnp.core.workspace.exercises import add_set
from nestnp.pages.learn_link import Draft, current_draft
from nestnp.pages.learn_widgets import go
from nestnp.pages.widgets import caption, friendly_errors, get_parser, notice, pick_model, theme

EXAMPLE = "The lid of the jar is stuck.\nA friend of my brother’s boss called."


def show() -> None:
    draft = current_draft()
    with st.container(border=True):
        label = "Sentences, one a line, or bracketed trees"
        text = st.text_area(label, placeholder=EXAMPLE, key=f"sentences_{max(draft.exercises, default=-1)}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model = pick_model("Model that parses them, and that students play against", explain=False)
            st.space("stretch")
            if not draft.exercises:
                st.button(
                    "Start from the practice set", type="tertiary", on_click=_copy_practice, args=(draft,)
                )
            adding = st.button("Add to the set", type="secondary" if draft.exercises else "primary")
        if adding:
            with friendly_errors():
                draft.add(_read(text, model))
                st.rerun()
    if draft.notices:
        notice("\n".join(draft.notices), "warning")
    if not draft.exercises:
        caption("“Make exercises” on the Parse and Corpus pages also adds a sentence, or a search’s matches.")
        return
    faulty = [key for key in list(draft.exercises) if not _review(draft, key)]
    _save(draft, model, ready=not faulty)


def _read(text: str, model: str) -> Iterator[Sentence]:
    if not text.strip():
        raise NestnpError("Type or paste some sentences first.")
    try:
        yield from read_string(text)
    except NotACorpus:
        parser = get_parser(model)
        yield from parser.stream(split_text(text, parser.config.language, "lines"))


def _copy_practice(draft: Draft) -> None:
    exercises = practice_set().exercises
    draft.add(exercise.answer for exercise in exercises)
    draft.exercises = dict(zip(draft.exercises, exercises, strict=True))


def _review(draft: Draft, key: int) -> bool:
    """One exercise to check and correct. False while what is typed cannot be used."""
    answer, note = draft.exercises[key]
    usable = False
    with st.container(border=True):
        picture, form = st.columns(2, vertical_alignment="center")
        with form:
            label = "The model’s NPs: check them, and correct the brackets" if answer.model else "NPs"
            typed = st.text_area(label, brackets.to_string(answer), key=f"brackets_{key}", height="content")
            with friendly_errors():
                answer = _corrected(answer, typed)
                usable = True
            with st.container(horizontal=True, vertical_alignment="bottom"):
                hint = "Which reading is meant, or a tip"
                note = st.text_input("Note to the student", note, key=f"note_{key}", placeholder=hint)
                remove = {"on_click": draft.exercises.pop, "args": (key, None)}
                st.button("Remove", key=f"remove_{key}", type="tertiary", **remove)
        picture.image(tree_svg(replace(answer, tags=()), theme()))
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
    parsed = sum(bool(exercise.answer.model) for exercise in exercises)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        draft.title = st.text_input("Title", draft.title, key="set_title", max_chars=100, width=380)
        if st.checkbox("Sort from easy to hard", True):
            exercises.sort(key=lambda exercise: difficulty(exercise.answer))
        # Asked again whenever more sentences arrive.
        key = f"checked_{max(draft.exercises)}"
        checked = not parsed or st.checkbox("I have checked the model’s NPs", key=key)
        st.space("stretch")
        st.button("Discard", type="tertiary", on_click=st.session_state.pop, args=("exercise_draft", None))
        saving = st.button(f"Save the set of {len(exercises)}", type="primary")
    if saving:
        if not ready:
            raise NestnpError("Correct or remove the sentence with an error above first.")
        if not checked:
            raise NestnpError("Students are marked against these NPs. Check the model’s, then tick the box.")
        set_id = add_set(ExerciseSet(draft.title.strip(), tuple(exercises), model))
        del st.session_state["exercise_draft"]
        go(view="results", set=set_id)
        st.rerun()
