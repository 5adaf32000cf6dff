"""Two systems side by side: is the gain significant, and what was fixed and broken?"""

import pandas as pd
import streamlit as st

from nestnp.core.metrics import METRICS
from nestnp.core.results import change, costs, overall
from nestnp.core.significance import MIN_SENTENCES, Significance, paired_bootstrap
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.evaluate_table import ROW_HEIGHT, number, pick_row, text
from nestnp.pages.widgets import caption, notice


def show(scored: Scored) -> None:
    if len(scored.systems) < 2:
        notice("Pick a second model under “Compare with” to see what it fixes and what it breaks.")
        return
    first, second = (system.name for system in scored.systems)
    versions = [system.version for system in scored.systems]
    tests = _tests(scored.corpus.id, scored.corpus.version, versions, len(scored.ids), scored)
    notice(
        _verdict(first, second, tests["multiword"]), "success" if tests["multiword"].significant else "info"
    )
    left, right = st.columns([3, 2])
    with left:
        caption(f"The gain in F1 from {first} to {second}, by a paired bootstrap over sentences.")
        rows = [
            (name, t.gain, f"{t.low:+.2f} to {t.high:+.2f}", t.p, t.significant) for name, t in tests.items()
        ]
        frame = pd.DataFrame(rows, columns=["Metric", "Gain", "95% interval", "p", "Significant"])
        config = {"Gain": number("%+.2f"), "p": number("%.4f")}
        st.dataframe(frame, hide_index=True, row_height=ROW_HEIGHT, column_config=config)
    with right:
        caption("Errors of each kind.")
        counts = [{cost.kind.value: cost.errors for cost in costs(results)} for results in scored.results]
        kinds = pd.DataFrame(counts, index=["First", "Second"]).T.fillna(0).astype(int).rename_axis("Kind")
        kinds["Change"] = kinds["Second"] - kinds["First"]
        config = {"Change": number("%+d")}
        height = ROW_HEIGHT * len(tests) + 37
        st.dataframe(kinds.sort_values("Change"), row_height=ROW_HEIGHT, height=height, column_config=config)
    _changes(scored, second)


def _changes(scored: Scored, second: str) -> None:
    changes = dict(enumerate(map(change, *scored.results)))
    fixed, broken = (sum(len(each[side]) for each in changes.values()) for side in (0, 1))
    if not fixed + broken:
        notice("Both make exactly the same multiword NPs.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        side = st.segmented_control(
            "Changes",
            ["Fixed", "Broken"],
            default="Fixed" if fixed else "Broken",
            required=True,
            label_visibility="collapsed",
            key="change",
            bind="query-params",
        )
        caption(f"{second} fixes {fixed:,} wrong NPs and gets {broken:,} others wrong.")
    erring = int(side == "Broken")  # the system whose errors these are
    rows = sorted(
        (row for row in changes if changes[row][erring]), key=lambda row: -len(changes[row][erring])
    )
    if not rows:
        notice(f"No NP is {side.lower()}.")
        return
    columns = {
        "No.": [scored.numbers[row] for row in rows],
        "Sentence": [scored.results[0][row].text for row in rows],
        "Fixed": [len(changes[row].fixed) for row in rows],
        "Broken": [len(changes[row].broken) for row in rows],
        "F1 before": [scored.results[0][row].scores.multiword.score.f1 for row in rows],
        "F1 after": [scored.results[1][row].scores.multiword.score.f1 for row in rows],
    }
    config = {
        "No.": number(width=50),
        "Sentence": text(700),
        "F1 before": number("%.0f"),
        "F1 after": number("%.0f"),
    }
    row = pick_row(columns, [scored.ids[row] for row in rows], "entry", key="evaluate_changes", config=config)
    show_sentence(scored, rows[row], of=erring)


@st.cache_resource(max_entries=8, show_spinner="Resampling the sentences")
def _tests(
    corpus: int, version: int, systems: list[str], count: int, _scored: Scored
) -> dict[str, Significance]:
    first, second = ([result.scores for result in results] for results in _scored.results)
    shared = set.intersection(*(set(overall(results)) for results in _scored.results))
    return {name: paired_bootstrap(first, second, name) for name in METRICS if name in shared}


def _verdict(first: str, second: str, test: Significance) -> str:
    if not round(test.gain, 2):
        return f"{second} and {first} have the same multiword F1."
    gap = f"{second} scores {abs(test.gain):.2f} points {'above' if test.gain > 0 else 'below'} {first} in multiword F1."
    if test.sentences < MIN_SENTENCES:
        return f"{gap} It takes at least {MIN_SENTENCES} sentences to tell that from chance."
    p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
    return f"{gap} The difference {'is significant' if test.significant else 'could be chance'} ({p})."
