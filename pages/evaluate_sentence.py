"""One scored sentence: its diff, its first wrong step, and repairs."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import streamlit as st

from nestnp.core.diff import WrongStep, diff, first_wrong_step, repair, steps_of
from nestnp.core.error_kinds import Error, find_errors
from nestnp.core.formats.notices import count
from nestnp.core.merge import Constraints
from nestnp.core.metrics import align, score_sentence
from nestnp.core.sentence import TAGS, Sentence
from nestnp.core.workspace.entries import Entry, get_entry
from nestnp.pages import exports
from nestnp.pages.evaluate_systems import System
from nestnp.pages.links import open_in
from nestnp.pages.player import Track, diff_view, player
from nestnp.pages.widgets import caption, literal


def show_sentence(
    systems: Sequence[System], id: int, *, of: int | None = None, error: Error | None = None
) -> None:
    """The entry with this id. `of` is the system whose errors to show; by default the user picks.

    With `error`, only that one is marked, and the player stops where it is made.
    """
    entry = get_entry(id)
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence_heading(entry)
        if of is None and len(systems) > 1:
            of = st.segmented_control(
                "Whose errors",
                range(len(systems)),
                default=0,
                required=True,
                format_func=lambda number: literal(systems[number].name),
                label_visibility="collapsed",
                key="evaluate_whose",
            )
        system = systems[of or 0]
        ((gold, original),) = system.pairs([entry])
        repairs = _repairs(entry, system)
        predicted = original
        if repairs and system.parser:
            ((_, predicted),) = align([gold], [system.parser.reparse(gold, repairs[-1])])
            error = None  # the rest may have changed too
        wrong = first_wrong_step(gold, predicted, error.spans if error else ())
        open_in(entry, here="evaluate")
        with st.container(width="content"):
            exports.figure_menu(predicted, key="evaluate_figure", gold=gold)
        _repair_buttons(system, repairs, wrong)
    title = f"{system.name}, repaired" if repairs else system.name
    marks = diff(gold, predicted).marks
    summary = _summary(gold, predicted)
    if error and len(error.spans) < len(marks):
        marks = {span: marks[span] for span in error.spans}
        summary = f"Only this error is marked: {error.kind}. In the whole sentence: {summary}"
    tracks = [Track(replace(predicted, steps=steps_of(predicted)), title, marks, system.parser)]
    for other in systems:
        if other is not system:
            ((_, rival),) = other.pairs([entry])
            rival = replace(rival, steps=steps_of(rival))
            tracks.append(Track(rival, other.name, diff(gold, rival).marks, other.parser))
    note = _explain(predicted, wrong, error)
    if repairs:
        before, after = (score_sentence(gold, side).multiword.score.f1 for side in (original, predicted))
        note = f"After {count(len(repairs), 'repair')}, F1 goes from {before:.0f} to {after:.0f}. {note}"
    step, focus = (wrong.step, wrong.faults[0].built or wrong.faults[0].lost) if wrong else (None, None)
    player(*tracks, key="evaluate_player", step=step, note=note, selected=focus, address=True)
    diff_view(gold, predicted, marks, key="evaluate_diff", titles=("Gold", title), note=summary)


def sentence_heading(entry: Entry) -> None:
    st.subheader(f"Sentence {entry.position + 1:,}", anchor=False, width="content")
    caption(" · ".join(filter(None, [entry.sentence.genre, entry.sentence.document])))


def _repairs(entry: Entry, system: System) -> list[Constraints]:
    """The constraints after each repair so far. They last while the same sentence and model are shown."""
    subject = (entry.id, entry.revision, system.version)
    if st.session_state.get("evaluate_repairs", (None,))[0] != subject:
        st.session_state["evaluate_repairs"] = (subject, [])
    repairs: list[Constraints] = st.session_state["evaluate_repairs"][1]
    return repairs


def _repair_buttons(system: System, repairs: list[Constraints], wrong: WrongStep | None) -> None:
    def undo() -> None:
        del repairs[-1:]

    if repairs:
        st.button("Undo repair", icon=":material/undo:", on_click=undo)
    if wrong and system.parser:
        st.button(
            "Repair this step",
            icon=":material/build:",
            help="Rule this mistake out and let the model go on, to see which errors follow from it. "
            "Nothing is saved.",
            on_click=repairs.append,
            args=(repair(wrong.faults, repairs[-1] if repairs else None),),
        )


def _summary(gold: Sentence, predicted: Sentence) -> str:
    found = diff(gold, predicted)
    kinds = dict.fromkeys(error.kind for error in find_errors(gold, predicted))
    counts = {"missing": found.missing, "extra": found.extra, "crossing": found.crossing}
    listed = ", ".join(count(len(spans), f"{name} NP") for name, spans in counts.items() if spans)
    parts = [f"{listed} ({', '.join(kinds)})." if listed else "Every multiword NP is right."]
    for name, words in (("Missing nouns", found.missing_nouns), ("Extra nouns", found.extra_nouns)):
        if words:
            named = dict.fromkeys(f"“{gold.words[word]}”" for word in words)
            parts.append(f"{name}: {', '.join(named)}.")
    return " ".join(parts)


def _explain(predicted: Sentence, wrong: WrongStep | None, error: Error | None) -> str:
    source = "" if predicted.steps else " The file has no steps, so these are the oracle’s for its tree."
    if wrong is None:
        return "No step is wrong." + source
    fault = wrong.faults[0]
    note = (
        f"Step {wrong.step + 1} {'makes this error' if error else 'is the first wrong one'}. {fault.reason}"
    )
    if rows := steps_of(predicted)[wrong.step].probabilities:
        means = (f"{tag} {fmean(rows[pipe][n] for pipe in fault.pipes):.0%}" for n, tag in enumerate(TAGS))
        pipes = "that pipe" if len(fault.pipes) == 1 else f"those {len(fault.pipes)} pipes, on average,"
        note += f" The model gave {pipes} {', '.join(means)}."
    return note + source
