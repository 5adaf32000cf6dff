"""Charts of a corpus's NPs by depth, length and shape. A click on a bar lists its sentences."""

from functools import partial
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from nestnp.core.search.forest import Ints
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.index import noun_phrases
from nestnp.core.workspace.queries import as_hits
from nestnp.pages.corpus_filters import INDEXING
from nestnp.pages.corpus_matches import csv_button, forget_choice, show_hits
from nestnp.pages.corpus_widgets import progress_bar, remembered
from nestnp.pages.widgets import caption, notice

TITLES = {"depth": "Depth", "length": "Length in words", "shape": "Commonest shapes of multiword NPs"}
LAST_BAR = {"depth": 10, "length": 15}  # it takes in all that are larger
SHAPES = 10
BAR, CHOSEN = "#14948a", "#d98a1f"


def show(corpus: Corpus, ids: Ints) -> None:
    key = (corpus, hash(ids.tobytes()))
    nps, bars = remembered("charts", key, lambda: _measure(corpus, ids))
    if nps.empty:
        notice("These sentences have no NPs. Under Manage, choose which labels count as NPs.")
        return
    measure, _, value = st.query_params.get("bar", "").partition(":")
    if value not in bars.get(measure, ()):
        measure, value = "depth", bars["depth"].index[-1]
    for column, (name, counts) in zip(st.columns([2, 3, 3]), bars.items(), strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            widget = f"corpus_chart_{name}_{measure}_{value}"  # new after a click, which clears the selection
            chart = _chart(name, counts, value if name == measure else None)
            st.altair_chart(chart, key=widget, on_select=partial(_choose, widget, name))
    with st.container(horizontal=True, vertical_alignment="center", key="corpus_pager_charts"):
        caption("Click a bar to list its NPs. An NP inside no other has depth 1; a shape is its children.")
        csv_button("np-counts", ("measure", "value", "count"), lambda: _all_counts(nps), "All counts")
    chosen = (key, measure, value)
    hits = remembered("bar", chosen, lambda: as_hits(corpus, nps[_bar_of(nps, measure) == value]))
    show_hits(corpus, hits, chosen, f"NPs of {measure} {value}", "NP", f"of {measure} {value}")


def _measure(corpus: Corpus, ids: Ints) -> tuple[pd.DataFrame, dict[str, pd.Series]]:
    """The NPs, and for each measure the height of each bar."""
    with progress_bar(INDEXING) as progress:
        nps = noun_phrases(corpus, progress)
    nps = nps[nps["entry"].isin(ids)].assign(length=lambda table: table["end"] - table["start"])
    bars = {name: _bar_of(nps, name).value_counts(sort=False).loc[lambda n: n > 0] for name in LAST_BAR}
    return nps, bars | {"shape": _bar_of(nps, "shape").value_counts().head(SHAPES)}


def _bar_of(nps: pd.DataFrame, measure: str) -> pd.Series:
    if measure == "shape":
        return nps["shape"].where(nps["length"] > 1)
    last = LAST_BAR[measure]
    names = [*map(str, range(1, last)), f"{last}+"]
    return pd.Series(pd.Categorical.from_codes(nps[measure].clip(upper=last) - 1, names), nps.index)


def _all_counts(nps: pd.DataFrame) -> list[tuple[str, object, int]]:
    counts = {name: nps[name].value_counts().sort_index() for name in LAST_BAR}
    counts["shape"] = _bar_of(nps, "shape").value_counts()
    return [(name, value, count) for name, series in counts.items() for value, count in series.items()]


def _chart(measure: str, counts: pd.Series, chosen: str | None) -> alt.LayerChart:
    """An unseen bar of full height lies over each, so that the smallest is easy to click too."""
    frame = pd.DataFrame({"value": list(counts.index), "NPs": list(counts), "most": counts.max()})
    frame["chosen"] = frame["value"] == chosen
    frame["Share"] = frame["NPs"] / frame["NPs"].sum()
    across, along = (alt.Y, alt.X) if measure == "shape" else (alt.X, alt.Y)
    names = across("value:N", sort=None, title=None).axis(
        labelAngle=0, labelLimit=150, labelOverlap=False, labelFlush=False
    )
    tooltip = [alt.Tooltip("value", title=measure.title()), alt.Tooltip("NPs", format=",")]
    if measure != "shape":
        tooltip.append(alt.Tooltip("Share", format=".1%"))
    base = alt.Chart(frame).encode(names, tooltip=tooltip)
    bars = base.mark_bar(cornerRadiusEnd=2).encode(
        along("NPs:Q", title=None).axis(format=",d", tickCount=4),
        color=alt.condition("datum.chosen", alt.value(CHOSEN), alt.value(BAR)),
    )
    targets = base.mark_bar(cursor="pointer", opacity=0.001).encode(along("most:Q", title=None))
    beside: dict[str, Any] = {"align": "left", "dx": 4} if measure == "shape" else {"dy": -8}
    label = base.transform_filter("datum.chosen").mark_text(color=CHOSEN, fontWeight="bold", **beside)
    label = label.encode(along("NPs:Q", title=None), text=alt.Text("NPs:Q", format=","))
    click = alt.selection_point("bar", fields=["value"], toggle=False)
    return alt.LayerChart(layer=[bars, label, targets.add_params(click)], title=TITLES[measure], height=250)


def _choose(widget: str, measure: str) -> None:
    if points := st.session_state[widget]["selection"].get("bar"):
        st.query_params["bar"] = f"{measure}:{points[0]['value']}"
        forget_choice()
