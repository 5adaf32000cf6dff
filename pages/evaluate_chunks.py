"""Chunkers on the Evaluate page: conlleval's scores, and each sentence's tags beside the gold's."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from nestnp.core.chunk_results import ChunkResult
from nestnp.core.chunk_scores import ChunkScores, score_chunks
from nestnp.core.chunks import encode
from nestnp.core.metrics import Score
from nestnp.core.sentence import Phrase
from nestnp.core.significance import Significance, bootstrap
from nestnp.core.workspace.entries import get_entry
from nestnp.pages.evaluate_scoring import Scored
from nestnp.pages.evaluate_sentence import sentence_heading
from nestnp.pages.evaluate_widgets import score_cards, verdict
from nestnp.pages.links import open_in
from nestnp.pages.tables import Columns, number, pick_row, text
from nestnp.pages.widgets import caption, notice

ALL = "All"
MOST_CARDS = 3  # of single types


def show(scored: Scored[ChunkResult]) -> None:
    names = [system.name for system in scored.systems]
    scores = scored.once(_scores)
    first = scores[0]
    types = sorted(first.by_type, key=lambda name: -first.by_type[name].gold)
    meanings = {"chunk": "A chunk is right if both its span and its type are, as conlleval has it."}
    meanings |= {name: f"{name} chunks alone." for name in ([] if first.nps_only else types[:MOST_CARDS])}
    by_card = [{"chunk": own.overall} | own.by_type for own in scores]
    score_cards(meanings, [{name: Score(*own[name][:3]) for name in own} for own in by_card], names)
    if len(names) > 1:
        verdict(names, "chunk", scored.once(_test), scored.fair)
    left, right = st.columns([2, 3])
    with left:
        caption(f"{first.accuracy:.2f}% of the IOB2 tags are right. Click a type to see its errors.")
        rows = [first.overall, *(first.by_type[name] for name in types)]
        frame = pd.DataFrame([row[:4] for row in rows], columns=["Precision", "Recall", "F1", "In gold"])
        config = {name: number("%.2f") for name in ("Precision", "Recall", "F1")}
        columns = {"Type": [ALL, *types]} | frame.to_dict("list")
        row = pick_row(columns, columns["Type"], "type", key="evaluate_types", config=config, most_rows=7)
    only = types[row - 1] if row else _judged(scored)
    with right:
        caption("The worst sentences first. A gold tree is scored as the chunks that are derived from it.")
        index = _pick_sentence(scored, only)
    entry = get_entry(scored.ids[index])
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence_heading(entry)
        open_in(entry, here="evaluate")
    _tags([results[index] for results in scored.results], names, _judged(scored))
    if entry.sentence.known == "tree":
        notice("A flat row cannot hold nested NPs. Open the sentence in Parse to see which ones it loses.")


def _scores(scored: Scored[ChunkResult]) -> list[ChunkScores]:
    return [score_chunks(results) for results in scored.results]


def _judged(scored: Scored[ChunkResult]) -> str | None:
    """The one type that the gold marks, if it marks no other."""
    return "NP" if scored.once(_scores)[0].nps_only else None


def _test(scored: Scored[ChunkResult]) -> Significance:
    only = _judged(scored)
    first, second = ([result.counts(only) for result in results] for results in scored.results)
    return bootstrap(first, second)


def _pick_sentence(scored: Scored[ChunkResult], only: str | None) -> int:
    counts = [result.counts(only) for result in scored.results[0]]
    rows = sorted(range(len(counts)), key=lambda row: -counts[row].wrong)
    columns: Columns = {
        "No.": [scored.numbers[row] for row in rows],
        "Sentence": [scored.results[0][row].gold.text for row in rows],
        "Wrong": [counts[row].wrong for row in rows],
        "F1": [counts[row].score.f1 for row in rows],
    }
    config = {"No.": number(width=50), "Sentence": text(480), "F1": number("%.0f")}
    ids = [scored.ids[row] for row in rows]
    return rows[pick_row(columns, ids, "entry", key="evaluate_chunked", config=config, most_rows=7)]


def _tags(results: Sequence[ChunkResult], names: Sequence[str], only: str | None) -> None:
    """Each word over its gold and predicted tags. A chunk that the gold lacks is underlined."""
    words, gold = results[0].gold.words, results[0].chunks(only)[0]
    columns = [f"<b>{escape(word)}</b>" for word in words]
    for chunks in (gold, *(result.chunks(only)[1] for result in results)):
        looks = [""] * len(words)
        for chunk in chunks:
            start, end, _ = chunk
            looks[start:end] = ["in" if chunk in gold else "in wrong"] * (end - start)
            looks[start] += " first"
            looks[end - 1] += " last"
        for word, tag in enumerate(encode((Phrase(*chunk) for chunk in chunks), len(words))):
            missed = tag == "O" and any(start <= word < end for start, end, _ in gold)
            look = "in wrong first last" if missed else looks[word]
            columns[word] += f'<span class="{look}">{escape(tag)}</span>'
    titles = "".join(f"<div>{escape(name)}</div>" for name in ("", "Gold", *names))
    cells = "".join(f"<div>{column}</div>" for column in columns)
    st.html(f'<div class="nestnp-chunks"><div class="titles">{titles}</div>{cells}</div>')
