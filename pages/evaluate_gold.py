"""The Evaluate page's check of the gold itself."""

import streamlit as st

from nestnp.core.gold_errors import SURE, Variation, find_variations
from nestnp.core.results import Result
from nestnp.core.workspace.entries import get_entries
from nestnp.pages.evaluate_lists import all_cases, pick_case
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.tables import number, pick_row, switch, text
from nestnp.pages.widgets import caption, notice


def show(scored: Scored[Result]) -> None:
    views = {"The model is sure": _confident, "Bracketed in two ways": _variations}
    views[switch("Likely gold errors", list(views), "check")](scored)


def _confident(scored: Scored[Result]) -> None:
    cases = [(index, case) for index, case in all_cases(scored) if (case.confidence or 0) >= SURE]
    if not cases:
        rated = any(result.outcomes for result in scored.results[0])
        notice(
            f"No NP that the model gives {SURE:.0%} or more is absent from the gold. Try the other check."
            if rated
            else "These predictions have no confidences. Pick a parser, or try the other check."
        )
        return
    caption(f"NPs that the model gives {SURE:.0%} or more and the gold lacks. Correct the gold in Annotate.")
    cases.sort(key=lambda pair: -(pair[1].confidence or 0))
    entry, error = pick_case(scored, cases, "evaluate_confident", 5)
    show_sentence(scored.systems, entry, of=0, error=error)


def _variations(scored: Scored[Result]) -> None:
    with st.spinner("Comparing the corpus’s NPs with each other"):
        found = scored.once(_find_variations)
    rows = [
        (place.sentence, reading, len(places), variation.readings[1 if rank == 0 else 0])
        for variation in found
        for rank, (reading, places) in reversed(list(enumerate(variation.readings)))
        if rank or len(places) == len(variation.readings[1][1])  # all but a clear majority
        for place in places
    ]
    if not rows:
        notice("No words are bracketed in two ways in this corpus.", "success")
        return
    caption("The same words with other NPs elsewhere in the gold. Either may be wrong, or both be right.")
    columns = {
        "No.": [scored.numbers[row[0]] for row in rows],
        "Here": [row[1] for row in rows],
        "Times": [row[2] for row in rows],
        "Elsewhere": [row[3][0] for row in rows],
        "Times there": [len(row[3][1]) for row in rows],
        "As in no.": [scored.numbers[row[3][1][0].sentence] for row in rows],
    }
    config = {"No.": number(width=50), "Here": text(400), "Elsewhere": text(400)}
    row = pick_row(
        columns, [scored.ids[row[0]] for row in rows], "entry", key="evaluate_twice", config=config
    )
    show_sentence(scored.systems, scored.ids[rows[row][0]], of=0)


def _find_variations(scored: Scored[Result]) -> list[Variation]:
    return find_variations([entry.sentence for entry in get_entries(scored.ids)])
