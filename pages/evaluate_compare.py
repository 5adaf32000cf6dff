"""Two systems side by side: is the gain significant, and what was fixed and broken?"""

import pandas as pd
import streamlit as st

from nestnp.core.results import Change, Result, change
from nestnp.core.significance import Significance, compare
from nestnp.pages.evaluate_lists import fine_tune_link, ranked_kinds
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import show_sentence
from nestnp.pages.evaluate_widgets import verdict
from nestnp.pages.tables import ROW_HEIGHT, Columns, height, number, pick_row, switch, text
from nestnp.pages.widgets import caption, notice


def show(scored: Scored[Result]) -> None:
    if len(scored.systems) < 2:
        notice("Pick a second model under “Compare with” to see what it fixes and what it breaks.")
        fine_tune_link(scored)
        return
    first, second = names = [system.name for system in scored.systems]
    with st.spinner("Resampling the sentences"):
        tests = scored.once(_tests)
    verdict(names, "multiword", tests["multiword"], scored.fair)
    left, right = st.columns(2)
    with left:
        caption(f"The gain in F1 from {first} to {second}, by a paired bootstrap over sentences.")
        rows = [
            (name, t.gain, f"{t.low:+.2f} to {t.high:+.2f}", t.p, "yes" if t.significant else "no")
            for name, t in tests.items()
        ]
        frame = pd.DataFrame(rows, columns=["Metric", "Gain", "95% interval", "p", "Significant"])
        config = {"Gain": number("%+.2f"), "p": number("%.4f")}
        shown = frame if scored.fair else frame[["Metric", "Gain"]]
        st.dataframe(shown, hide_index=True, row_height=ROW_HEIGHT, column_config=config)
    with right:
        caption("Errors of each kind, the largest drop first.")
        counts = [{cost.kind.value: cost.errors for cost in own} for own in scored.once(ranked_kinds)]
        kinds = pd.DataFrame(counts, index=["first", "second"]).T.fillna(0).astype(int).rename_axis("Kind")
        kinds["Change"] = kinds["second"] - kinds["first"]
        config = {"first": first, "second": second, "Change": number("%+d")}
        st.dataframe(
            kinds.sort_values("Change"),
            row_height=ROW_HEIGHT,
            height=height(len(tests)),
            column_config=config,
        )
    _changes(scored, second)


def _changes(scored: Scored[Result], second: str) -> None:
    changes = dict(enumerate(scored.once(_all_changes)))
    fixed, broken = (sum(len(each[side]) for each in changes.values()) for side in (0, 1))
    if not fixed + broken:
        notice("Both make exactly the same multiword NPs.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        side = switch("Changes", ["Fixed", "Broken"], "change", "Fixed" if fixed else "Broken")
        caption(f"{second} fixes {fixed:,} wrong NPs and gets {broken:,} others wrong.")
    erring = int(side == "Broken")  # the system whose errors these are
    rows = sorted(
        (row for row in changes if changes[row][erring]), key=lambda row: -len(changes[row][erring])
    )
    if not rows:
        notice(f"No NP is {side.lower()}.")
        return
    columns: Columns = {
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
    show_sentence(scored.systems, scored.ids[rows[row]], of=erring)


def _tests(scored: Scored[Result]) -> dict[str, Significance]:
    first, second = ([result.scores for result in results] for results in scored.results)
    return compare(first, second)


def _all_changes(scored: Scored[Result]) -> list[Change]:
    return list(map(change, *scored.results))
