"""The Evaluate page's check of the gold itself."""

from typing import NamedTuple

import streamlit as st

from nestnp.core.gold_errors import SURE, Occurrence, Variation, find_variations
from nestnp.core.results import Result
from nestnp.core.workspace.entries import get_entries, get_entry
from nestnp.pages.evaluate_lists import all_cases, pick_case
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import sentence_heading, show_sentence
from nestnp.pages.links import open_in
from nestnp.pages.player import Track, player
from nestnp.pages.tables import Columns, number, pick_row, switch, text
from nestnp.pages.widgets import caption, notice


class Odd(NamedTuple):
    """A place whose bracketing is not the usual one."""

    place: Occurrence
    reading: str
    times: int
    usual: str
    elsewhere: tuple[Occurrence, ...]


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
        Odd(place, reading, len(places), *variation.readings[1 if rank == 0 else 0])
        for variation in found
        for rank, (reading, places) in reversed(list(enumerate(variation.readings)))
        if rank or len(places) == len(variation.readings[1][1])  # all but a clear majority
        for place in places
    ]
    if not rows:
        notice("No words are bracketed in two ways in this corpus.", "success")
        return
    caption("The same words with other NPs elsewhere in the gold. Either may be wrong, or both be right.")
    columns: Columns = {
        "No.": [scored.numbers[row.place.sentence] for row in rows],
        "Here": [row.reading for row in rows],
        "Times": [row.times for row in rows],
        "Elsewhere": [row.usual for row in rows],
        "Times there": [len(row.elsewhere) for row in rows],
    }
    config = {"No.": number(width=50), "Here": text(450), "Elsewhere": text(450)}
    ids = [scored.ids[row.place.sentence] for row in rows]
    chosen = rows[pick_row(columns, ids, "entry", key="evaluate_twice", config=config)]
    for name, place in {"here": chosen.place, "elsewhere": chosen.elsewhere[0]}.items():
        entry = get_entry(scored.ids[place.sentence])
        with st.container(horizontal=True, vertical_alignment="center"):
            sentence_heading(entry)
            open_in(entry, here="evaluate", key=f"evaluate_open_{name}")
        player(Track(entry.sentence, f"Gold, {name}"), key=f"evaluate_{name}", selected=place.span)


def _find_variations(scored: Scored[Result]) -> list[Variation]:
    return find_variations([entry.sentence for entry in get_entries(scored.ids)])
