"""The Evaluate page's lists: sentences, errors by kind, and likely gold errors."""

from collections.abc import Sequence

import streamlit as st

from nestnp.core.error_kinds import DESCRIPTIONS
from nestnp.core.formats import csv_bytes
from nestnp.core.gold_errors import SURE, Variation, find_variations
from nestnp.core.metrics import PER_SENTENCE
from nestnp.core.results import Case, Result, costs
from nestnp.core.workspace.entries import list_entries
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.evaluate_table import number, pick_row, text
from nestnp.pages.widgets import caption, notice

SHOWN = {"All": (True, False), "With errors": (True,), "Right": (False,)}


def sentences(scored: Scored) -> None:
    results = scored.results[0]
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        rows = _filter(results)
    if not rows:
        notice("No sentence passes these filters. Clear one to see more.")
        return
    rows.sort(key=lambda row: (-_wrong_nps(results[row]), results[row].scores.sequence.f1))
    listed = [results[row] for row in rows]
    columns = {
        "No.": [scored.numbers[row] for row in rows],
        "Sentence": [result.text for result in listed],
        "Wrong NPs": [_wrong_nps(result) for result in listed],
        "multiword": [result.scores.multiword.score.f1 for result in listed],
        **{name: [getattr(result.scores, name).f1 for result in listed] for name in PER_SENTENCE},
        "Words": [result.length for result in listed],
        "Depth": [result.depth for result in listed],
        "Kinds": [", ".join(dict.fromkeys(case.error.kind for case in result.cases)) for result in listed],
    }
    with bar:
        caption(f"{len(rows):,} of {len(results):,} sentences, the worst first. Click one to open it.")
        st.download_button(
            "CSV",
            lambda: csv_bytes(zip(*columns.values(), strict=True), list(columns)),
            "sentence-scores.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
    config = {"No.": number(width=50), "Sentence": text(440), "Kinds": text(180)}
    config |= {name: number("%.0f", help="This sentence’s F1.") for name in ("multiword", *PER_SENTENCE)}
    linked = st.query_params.get("entry", "")
    if linked.isdecimal() and int(linked) not in scored.ids and "evaluate_sentences" not in st.session_state:
        notice("The linked sentence has no gold tree among those scored, so the worst one is shown instead.")
    chosen = pick_row(
        columns, [scored.ids[row] for row in rows], "entry", key="evaluate_sentences", config=config
    )
    show_sentence(scored, rows[chosen])


def errors(scored: Scored) -> None:
    ranked = costs(scored.results[0])
    if not ranked:
        notice("Every multiword NP is right. Pick a harder corpus to see errors.", "success")
        return
    left, right = st.columns([1, 2])
    with left:
        caption("Points of multiword F1 that each kind costs. Click one.")
        columns = {
            "Kind": [cost.kind.value for cost in ranked],
            "Cost": [cost.f1 for cost in ranked],
            "Errors": [cost.errors for cost in ranked],
        }
        config = {
            "Cost": st.column_config.ProgressColumn(format="%.2f", max_value=ranked[0].f1 or 1, width=130)
        }
        row = pick_row(columns, columns["Kind"], "kind", key="evaluate_kinds", config=config, most_rows=9)
    kind = ranked[row].kind
    cases = [(index, case) for index, case in _cases(scored) if case.error.kind == kind]
    with right:
        caption(f"{kind}: {DESCRIPTIONS[kind]}")
        index = _pick_case(scored, sorted(cases, key=lambda pair: len(pair[1].gold)), "evaluate_cases", 9)
    show_sentence(scored, index, of=0)


def gold_check(scored: Scored) -> None:
    views = {"The model is sure": _confident, "Bracketed in two ways": _variations}
    bar = st.container(horizontal=True, vertical_alignment="center")
    name = bar.segmented_control(
        "Likely gold errors",
        list(views),
        default="The model is sure",
        required=True,
        label_visibility="collapsed",
        key="check",
        bind="query-params",
    )
    views[name](scored)


def _confident(scored: Scored) -> None:
    cases = [(index, case) for index, case in _cases(scored) if (case.confidence or 0) >= SURE]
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
    show_sentence(scored, _pick_case(scored, cases, "evaluate_confident", 6), of=0)


def _variations(scored: Scored) -> None:
    found = _find_variations(scored.corpus.id, scored.corpus.version, len(scored.ids), scored.numbers[-1])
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
    show_sentence(scored, rows[row][0], of=0)


@st.cache_resource(max_entries=4, show_spinner="Comparing the corpus’s NPs with each other")
def _find_variations(corpus: int, version: int, count: int, stop: int) -> list[Variation]:
    return find_variations([entry.sentence for entry in list_entries(corpus, stop=stop, state="gold")])


def _filter(results: Sequence[Result]) -> list[int]:
    hidden = "collapsed"
    words = st.text_input(
        "Words",
        placeholder="Filter by words",
        label_visibility=hidden,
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
            label_visibility=hidden,
            width=180,
            key="genre",
            bind="query-params",
        )
    shown = st.segmented_control(
        "Show",
        list(SHOWN),
        default="All",
        required=True,
        label_visibility=hidden,
        key="show",
        bind="query-params",
    )
    wanted = words.strip().casefold()
    return [
        index
        for index, result in enumerate(results)
        if (result.scores.tree.f1 < 100) in SHOWN[shown]
        and genre in (None, result.genre)
        and wanted in result.text.casefold()
    ]


def _wrong_nps(result: Result) -> int:
    right, gold, predicted = result.scores.multiword
    return gold + predicted - 2 * right


def _cases(scored: Scored) -> list[tuple[int, Case]]:
    return [(index, case) for index, result in enumerate(scored.results[0]) for case in result.cases]


def _pick_case(scored: Scored, cases: Sequence[tuple[int, Case]], key: str, most_rows: int) -> int:
    columns = {
        "No.": [scored.numbers[index] for index, _ in cases],
        "Gold": [case.gold for _, case in cases],
        "Predicted": [case.predicted for _, case in cases],
        "Sure": [case.confidence and 100 * case.confidence for _, case in cases],
    }
    config = {"No.": number(width=50), "Gold": text(310), "Predicted": text(310)}
    config["Sure"] = number("%.0f%%", 55, "The model’s confidence in its least sure wrong NP here.")
    ids = [scored.ids[index] for index, _ in cases]
    return cases[pick_row(columns, ids, "entry", key=key, config=config, most_rows=most_rows)][0]
