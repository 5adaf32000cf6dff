"""The Evaluate page's charts: scores by depth, length and genre, and the reliability curve."""

from collections.abc import Callable, Iterable
from html import escape

import altair as alt
import pandas as pd
import streamlit as st

from nestnp.core import results
from nestnp.core.metrics import PER_SENTENCE
from nestnp.core.results import Result
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.widgets import caption, notice

LEVELS = ("multiword", *PER_SENTENCE)
GREY = "#8a9699"  # reads on both themes
COLOURS = ["#14948a", "#d98a1f"]
STYLES = {"Precision": "solid", "Recall": "dashed"}
Grouping = Callable[[Iterable[Result]], dict[str, results.Group]]


def show(scored: Scored[Result]) -> None:
    depth, length, genre = scored.once(_frames)
    frames = {"NP depth": depth, "Words": length}
    everything = pd.concat(frames.values())
    for (axis, frame), title in zip(frames.items(), ["By depth", "By length"], strict=True):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.subheader(title, anchor=False, width="content")
                _key([system.name for system in scored.systems])
            for column, level in zip(st.columns(len(LEVELS)), LEVELS, strict=True):
                lowest = everything[everything["Metric"] == level][list(STYLES)].min(axis=None)
                column.altair_chart(_trend(frame[frame["Metric"] == level], level, axis, lowest))
    left, right = st.columns(2)
    with left.container(border=True, height="stretch"):
        st.subheader("By genre", anchor=False)
        _genres(genre)
    with right.container(border=True, height="stretch"):
        st.subheader("Can the confidence be trusted?", anchor=False)
        _reliability(scored)


def _frames(scored: Scored[Result]) -> list[pd.DataFrame]:
    return [_frame(scored, grouping) for grouping in (results.by_depth, results.by_length, results.by_genre)]


def _frame(scored: Scored[Result], grouping: Grouping) -> pd.DataFrame:
    rows = [
        (system.name, name or "(none)", group.size, metric, *score)
        for system, own in zip(scored.systems, scored.results, strict=True)
        for name, group in grouping(own).items()
        for metric, score in group.scores.items()
    ]
    return pd.DataFrame(rows, columns=["Model", "Group", "Sentences", "Metric", "Precision", "Recall", "F1"])


def _by_model(frame: pd.DataFrame) -> alt.Color:
    legend = alt.Legend(orient="bottom", title=None) if frame["Model"].nunique() > 1 else None
    return alt.Color("Model:N", sort=None, legend=legend).scale(range=COLOURS)


def _key(names: list[str]) -> None:
    """One legend for a row of charts. Colour tells the models apart, if there are two."""
    lines = [
        (style, GREY if names[1:] else COLOURS[n], text) for n, (text, style) in enumerate(STYLES.items())
    ]
    lines += [("solid", colour, name) for name, colour in zip(names, COLOURS, strict=False) if names[1:]]
    items = (
        f'<i style="border-top: 2px {style} {colour}"></i>{escape(text)}' for style, colour, text in lines
    )
    st.html(f'<div class="nestnp-caption nestnp-key">{"".join(items)}</div>')


def _trend(frame: pd.DataFrame, level: str, axis: str, lowest: float) -> alt.Chart:
    long = frame.melt(["Model", "Group", "Sentences"], list(STYLES), "Measure", "Score")
    coloured = "Model:N" if frame["Model"].nunique() > 1 else "Measure:N"
    chart: alt.Chart = (
        alt.Chart(long, title=alt.Title(level, fontSize=14), height=250)
        .mark_line(point=alt.OverlayMarkDef(size=36), strokeWidth=2)
        .encode(
            x=alt.X("Group:O", sort=None, title=axis).axis(labelAngle=0, labelOverlap=True, titlePadding=6),
            y=alt.Y("Score:Q", title=None).scale(domain=[min(lowest // 10 * 10, 90), 100]).axis(tickCount=4),
            color=alt.Color(coloured, sort=None, legend=None).scale(range=COLOURS),
            strokeDash=alt.StrokeDash("Measure:N", legend=None),
            tooltip=["Model", "Measure", alt.Tooltip("Score", format=".1f"), "Sentences"],
        )
    )
    return chart


def _genres(frame: pd.DataFrame) -> None:
    if frame["Group"].nunique() < 2:
        notice("This corpus has one genre. Add a folder or an archive with a subfolder for each genre.")
        return
    metric = st.segmented_control(
        "Metric", frame["Metric"].unique(), default="multiword", required=True, label_visibility="collapsed"
    )
    shown = frame[frame["Metric"] == metric]
    chart = alt.Chart(shown, height=alt.Step(24)).mark_point(filled=True, size=90, opacity=1)
    st.altair_chart(
        chart.encode(
            x=alt.X("F1:Q", title=f"{metric} F1").scale(zero=False),
            y=alt.Y("Group:N", title=None).sort(field="F1", op="mean", order="descending").axis(grid=True),
            color=_by_model(frame),
            shape=alt.Shape("Model:N", sort=None, legend=_by_model(frame)["legend"]),
            tooltip=[
                "Model",
                "Sentences",
                *(alt.Tooltip(c, format=".1f") for c in ("Precision", "Recall", "F1")),
            ],
        )
    )


def _reliability(scored: Scored[Result]) -> None:
    named = zip(scored.systems, map(results.calibration, scored.results), strict=True)
    curves = {system.name: found for system, found in named if found}
    if not curves:
        notice("These predictions have no confidences. Pick a parser to see its reliability curve.")
        return
    errors = ", ".join(f"{found.error:.3f} for {name}" for name, found in curves.items())
    caption(f"Expected calibration error: {errors}. Points under the diagonal are overconfident.")
    rows = [(name, *each[2:]) for name, found in curves.items() for each in found.bins]
    frame = pd.DataFrame(rows, columns=["Model", "Confidence", "Right", "NPs"])
    x = alt.X("Confidence:Q", title="Confidence of multiword NPs").scale(domain=[0, 1]).axis(format="%")
    y = alt.Y("Right:Q", title="Share that is right").scale(domain=[0, 1]).axis(format="%")
    diagonal = alt.Chart(pd.DataFrame({"Confidence": [0, 1], "Right": [0, 1]})).encode(x, y)
    curve = alt.Chart(frame).encode(x, y, color=_by_model(frame))
    points = curve.mark_circle(opacity=1).encode(
        size=alt.Size("NPs:Q", legend=None).scale(type="sqrt", range=[20, 300]),
        tooltip=["Model", *(alt.Tooltip(c, format=".1%") for c in ("Confidence", "Right")), "NPs"],
    )
    layers = diagonal.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1) + curve.mark_line() + points
    st.altair_chart(layers.properties(height=340))
