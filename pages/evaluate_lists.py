"""The Evaluate page's lists: sentences, and errors by kind."""

from collections.abc import Sequence

import streamlit as st

from nestnp.core.error_kinds import DESCRIPTIONS, Cost, Error
from nestnp.core.formats import csv_bytes
from nestnp.core.metrics import PER_SENTENCE
from nestnp.core.results import Case, Result, costs
from nestnp.pages.corpus_widgets import linked_entry
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.links import page
from nestnp.pages.tables import Columns, number, pick_row, switch, text
from nestnp.pages.widgets import caption, notice

SHOWN = {"All": (True, False), "With errors": (True,), "Right": (False,)}


def sentences(scored: Scored[Result]) -> None:
    results = scored.results[0]
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        rows = _filter(results)
    if not rows:
        notice("No sentence passes these filters. Clear one to see more.")
        return
    rows.sort(key=lambda row: (-results[row].scores.multiword.wrong, results[row].scores.sequence.f1))
    listed = [results[row] for row in rows]
    columns: Columns = {
        "No.": [scored.numbers[row] for row in rows],
        "Sentence": [result.text for result in listed],
        "Wrong NPs": [result.scores.multiword.wrong for result in listed],
        "multiword": [result.scores.multiword.score.f1 for result in listed],
        **{name: [getattr(result.scores, name).f1 for result in listed] for name in PER_SENTENCE},
        "Words": [result.length for result in listed],
        "Depth": [result.depth for result in listed],
        "Kinds": [", ".join(dict.fromkeys(case.error.kind for case in result.cases)) for result in listed],
    }
    with bar:
        st.download_button(
            "CSV",
            lambda: csv_bytes(zip(*columns.values(), strict=True), list(columns)),
            "sentence-scores.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
        caption(f"{len(rows):,} of {len(results):,} sentences, the worst first. Click one to open it.")
    config = {"No.": number(width=50), "Sentence": text(430), "Kinds": text(240)}
    config |= {"Wrong NPs": number(width=80), "Words": number(width=55), "Depth": number(width=55)}
    config |= {name: number("%.0f", 72, help="This sentence’s F1.") for name in ("multiword", *PER_SENTENCE)}
    ids = [scored.ids[row] for row in rows]
    entry = ids[pick_row(columns, ids, "entry", key="evaluate_sentences", config=config)]
    if (linked := linked_entry(scored.corpus)) and linked.id not in scored.ids:
        if linked.gold:
            entry = linked.id
            notice("The linked sentence, below, is not among those scored.")
        else:
            notice("The linked sentence has no gold tree yet, so the worst one is shown instead.")
    show_sentence(scored.systems, entry)


def errors(scored: Scored[Result]) -> None:
    ranked = scored.once(ranked_kinds)[0]
    if not ranked:
        notice("Every multiword NP is right. Pick a harder corpus to see errors.", "success")
        return
    bar = st.container(horizontal=True, vertical_alignment="center")
    left, right = st.columns([1, 2])
    with left:
        columns: Columns = {
            "Kind": [cost.kind.value for cost in ranked],
            "Cost": [cost.f1 for cost in ranked],
            "Errors": [cost.errors for cost in ranked],
        }
        config = {
            "Cost": st.column_config.ProgressColumn(format="%.2f", max_value=ranked[0].f1 or 1, width=130)
        }
        row = pick_row(columns, columns["Kind"], "kind", key="evaluate_kinds", config=config, most_rows=7)
    kind = ranked[row].kind
    cases = [(index, case) for index, case in all_cases(scored) if case.error.kind == kind]
    with bar:
        caption(f"{kind} costs {ranked[row].f1:.2f} points of multiword F1. {DESCRIPTIONS[kind]}")
        fine_tune_link(scored)
    with right:
        entry, error = pick_case(scored, cases, "evaluate_cases", 7)
    show_sentence(scored.systems, entry, of=0, error=error)


def fine_tune_link(scored: Scored[Result]) -> None:
    if (system := scored.systems[0]).parser:
        st.page_link(
            page("train"),
            label="Fine-tune this model",
            icon=":material/model_training:",
            query_params={"corpus": str(scored.corpus.id), "base": system.name},
        )


def ranked_kinds(scored: Scored[Result]) -> list[list[Cost]]:
    return [costs(results) for results in scored.results]


def _filter(results: Sequence[Result]) -> list[int]:
    words = st.text_input(
        "Words",
        placeholder="Filter by words",
        label_visibility="collapsed",
        width=220,
        key="words",
        bind="query-params",
    )
    genres = sorted({result.genre for result in results} - {""})
    genre = None
    if len(genres) > 1:
        genre = st.selectbox(
            "Genre",
            genres,
            None,
            placeholder="Any genre",
            label_visibility="collapsed",
            width=180,
            key="genre",
            bind="query-params",
        )
    shown = switch("Show", list(SHOWN), "show")
    wanted = words.strip().casefold()
    return [
        index
        for index, result in enumerate(results)
        if (result.scores.tree.f1 < 100) in SHOWN[shown]
        and genre in (None, result.genre)
        and wanted in result.text.casefold()
    ]


def all_cases(scored: Scored[Result]) -> list[tuple[int, Case]]:
    return [(index, case) for index, result in enumerate(scored.results[0]) for case in result.cases]


def pick_case(
    scored: Scored[Result], cases: Sequence[tuple[int, Case]], key: str, most_rows: int
) -> tuple[int, Error]:
    """The chosen error, and the id of its entry."""
    columns: Columns = {
        "No.": [scored.numbers[index] for index, _ in cases],
        "Gold": [case.gold for _, case in cases],
        "Predicted": [case.predicted for _, case in cases],
        "Sure": [case.confidence and 100 * case.confidence for _, case in cases],
    }
    config = {"No.": number(width=50), "Gold": text(310), "Predicted": text(310)}
    config["Sure"] = number("%.0f%%", 55, "The model’s confidence in its least sure wrong NP here.")
    ids = [scored.ids[index] for index, _ in cases]
    row = pick_row(columns, ids, "entry", key=key, config=config, most_rows=most_rows)
    return ids[row], cases[row][1].error
