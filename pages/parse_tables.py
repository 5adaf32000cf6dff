"""The Parse page's tables: the noun phrases, and all steps."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from nestnp.core.interop import to_dataframe
from nestnp.core.sentence import Sentence, Step
from nestnp.pages.widgets import caption

MOST_CELLS = 60_000  # words times steps in the table of steps
ROW_HEIGHT, MOST_ROWS = 33, 12


def np_table(sentences: Sequence[Sentence], *, key: str, on_choose: Callable[[int, int], None]) -> None:
    """`on_choose` gets the places of the chosen row's sentence and NP, or -1 twice for none."""
    places = [(at, np) for at, sentence in enumerate(sentences) for np in range(len(sentence.noun_phrases))]
    if not places:
        caption("There is no noun phrase here. Try a longer sentence, or one of the examples.")
        return

    def choose() -> None:
        rows = [row for row, _ in st.session_state[key].selection.cells]
        on_choose(*(places[rows[0]] if rows else (-1, -1)))

    frame = to_dataframe(sentences)
    frame["offsets"] = frame.char_start.astype(str) + "–" + frame.char_end.astype(str)
    column = st.column_config
    columns = {
        "sentence": column.TextColumn("Sentence", width=70),
        "np": column.NumberColumn("NP", width=40),
        "text": column.TextColumn("Text", width="large"),
        "head": column.TextColumn("Head", help="The word that the NP is about."),
        "depth": column.NumberColumn("Depth", width=60, help="1 for an NP inside no other."),
        "parent": column.NumberColumn("Parent", width=60, help="The NP that it lies directly inside."),
        "offsets": column.TextColumn("Offsets", width=80, help="Code points in the sentence, end exclusive."),
        "confidence": column.ProgressColumn("Confidence", min_value=0, max_value=1, format="percent"),
    }
    left_out = {"sentence": len(sentences) == 1, "confidence": frame.confidence.isna().all()}
    st.dataframe(
        frame[[name for name in columns if not left_out.get(name)]].round({"confidence": 2}),
        column_config=columns,
        hide_index=True,
        placeholder="",
        row_height=ROW_HEIGHT,
        height="content" if len(places) <= MOST_ROWS else ROW_HEIGHT * (MOST_ROWS + 1),
        key=key,
        on_select=choose,
        selection_mode="single-cell",
    )


def steps_table(sentence: Sentence) -> None:
    if not sentence.steps:
        caption("Nothing is merged here, so there are no steps.")
        return
    steps = sentence.steps[: MOST_CELLS // len(sentence.words)]
    rows = "".join(_row(sentence, number, step) for number, step in enumerate(steps, 1))
    head = "<tr><th>Step</th><th>Input</th><th>Pipe tags</th></tr>"
    st.html(f'<div class="nestnp-steps"><table><thead>{head}</thead><tbody>{rows}</tbody></table></div>')
    if len(steps) < len(sentence.steps):
        caption(f"These are the first {len(steps)} of {len(sentence.steps)} steps. The player has them all.")


def _row(sentence: Sentence, number: int, step: Step) -> str:
    first, *rest = (escape(" ".join(sentence.words[start:end])) for start, end in step.segments)
    text = first + "".join(
        f' <i class="{tag}">|</i> {words}' for tag, words in zip(step.pipes, rest, strict=True)
    )
    tags = " ".join(f'<b class="{tag}">{tag}</b>' for tag in step.pipes)
    return f"<tr><td>{number}</td><td>{text}</td><td>{tags}{' <em>forced</em>' * step.forced}</td></tr>"
