"""The Evaluate page's own widgets: score cards, and the verdict of a comparison."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from nestnp.core.metrics import Score
from nestnp.core.significance import MIN_SENTENCES, Significance
from nestnp.pages.widgets import notice


def score_cards(
    meanings: Mapping[str, str], scores: Sequence[Mapping[str, Score]], names: Sequence[str], absent: str = ""
) -> None:
    """A card for each metric, with the first system's scores and the second one's F1."""
    cards = []
    for metric, meaning in meanings.items():
        first, *others = (own.get(metric) for own in scores)
        f1 = f"{first.f1:.2f}" if first else "–"
        lines = [f"Precision {first.precision:.1f} · Recall {first.recall:.1f}" if first else absent]
        if others and (second := others[0]):
            gain = round(second.f1 - first.f1, 2) + 0.0 if first else 0.0
            tone = "up" if gain > 0 else "down" if gain < 0 else ""
            change = f'<b class="{tone}">{gain:+.2f}</b>' if first else ""
            lines.append(f"<i>{escape(names[1])}</i><b>{second.f1:.2f}</b>{change}")
        cards.append(
            f'<div class="nestnp-score" data-metric="{escape(metric)}" title="{escape(meaning)}">'
            f"<header><span>{escape(metric)} F1</span><strong>{f1}</strong></header>"
            f"{''.join(f'<p>{line}</p>' for line in lines)}</div>"
        )
    st.html(f'<div class="nestnp-scores">{"".join(cards)}</div>')


def verdict(names: Sequence[str], metric: str, test: Significance, fair: bool) -> None:
    """Say in words whether the second system is really better than the first."""
    first, second = names
    side = "above" if test.gain > 0 else "below"
    gap = f"{second} scores {abs(test.gain):.2f} points {side} {first} in {metric} F1."
    p = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
    if not round(test.gain, 2):
        notice(f"{second} and {first} have the same {metric} F1.")
    elif not fair:
        notice(f"{gap} Training sentences are among those scored, so there is no significance test.")
    elif test.sentences < MIN_SENTENCES:
        notice(f"{gap} It takes at least {MIN_SENTENCES} sentences to tell that from chance.")
    elif test.significant:
        notice(f"{gap} The difference is significant ({p}).", "success" if test.gain > 0 else "warning")
    else:
        notice(f"{gap} The difference could be chance ({p}). More gold sentences would settle it.")
