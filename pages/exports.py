"""The download menu for a sentence's figures. Nothing is drawn until a download is clicked."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from nestnp.core import latex
from nestnp.core.canvas import Figure, Theme
from nestnp.core.drawing import tree_figure
from nestnp.core.figures import diff_figure, handout, step_figure
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import Sentence
from nestnp.pages.player import player_html
from nestnp.pages.widgets import caption, friendly_errors

MIME = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "tex": "application/x-tex",
    "html": "text/html",
}
ABOUT = {
    "Diff": "Both trees, with the NPs that differ marked.",
    "Tree": "The finished tree. The LaTeX is for the forest package.",
    "One step": "A step’s tags, under the tree as far as it is built.",
    "All steps": "A one-page A4 handout, or the player as a file that works offline.",
}


@st.fragment
def figure_menu(
    sentence: Sentence,
    *,
    key: str,
    gold: Sentence | None = None,
    titles: tuple[str, str] = ("Gold", "Predicted"),
) -> None:
    """One button for the tree, a step and all steps. With `gold` it opens on the diff."""
    steps = len(with_steps(sentence).steps)
    kinds = [*(["Diff"] if gold else []), "Tree", *(["One step", "All steps"] if steps else [])]
    with st.popover("Export figure", icon=":material/download:", key=f"{key}_export"), friendly_errors():
        kind = st.segmented_control("Figure", kinds, default=kinds[0], required=True, key=f"{key}_figure")
        caption(ABOUT[kind])
        name, draw = "tree", partial(tree_figure, sentence)
        if gold and kind == "Diff":
            name, draw = "diff", partial(diff_figure, gold, sentence, titles=titles)
        elif kind == "One step":
            number = st.selectbox("Step", range(1, steps + 1), key=f"{key}_figure_step")
            name, draw = f"step-{number}", partial(step_figure, sentence, number)
        elif kind == "All steps":
            name, draw = "steps", partial(handout, sentence)
        theme: Theme = "dark" if st.toggle("For dark slides", key=f"{key}_figure_dark") else "light"
        _downloads(sentence, name, partial(draw, theme), key)


def _downloads(sentence: Sentence, name: str, draw: Callable[[], Figure], key: str) -> None:
    def download(label: str, extension: str, make: Callable[[], str | bytes]) -> None:
        file_name = f"{file_stem(sentence.text)}-{name}.{extension}"
        st.download_button(label, make, file_name, MIME[extension], f"{key}_{extension}", on_click="ignore")

    with st.container(horizontal=True):
        download("SVG", "svg", lambda: draw().svg())
        download("PNG", "png", lambda: draw().png())
        download("PDF", "pdf", lambda: draw().pdf())
        if name == "steps":
            download("HTML player", "html", lambda: player_html(sentence))
        if name == "tree":
            latex.check_size(sentence)  # an error during a download would not be shown
            download("LaTeX", "tex", lambda: latex.tree_latex(sentence))


def file_stem(text: str) -> str:
    """The first words of a text, as a file name for any system."""
    return "-".join(re.findall(r"[^\W_]+", text.lower())[:5])[:40] or "nestnp"
