"""Downloading what the Parse page has parsed."""

from pathlib import PurePath

import streamlit as st

from nestnp.core import formats
from nestnp.core.sentence import Sentence
from nestnp.pages.exports import file_stem
from nestnp.pages.parse_request import Request
from nestnp.pages.parse_text import ParsedText
from nestnp.pages.widgets import caption

FORMATS: dict[formats.OutputFormat, str] = {
    "csv": "CSV: a row for each NP",
    "brackets": "Brackets: [NP the bus]",
    "jsonl": "JSON lines, with offsets",
    "penn": "Penn trees",
    "conllu": "CoNLL-U",
    "brat": "brat standoff",
    "iob2": "IOB2: minimal NPs only",
}


def download_menu(request: Request, text: ParsedText, shown: Sentence) -> None:
    """Every sentence of the text, with the current one as it is shown. A file is written only on a click."""
    name = PurePath(request.file).stem or file_stem(text.sentences[0].text)
    index, whole = request.sentence, text.finished or len(text.sentences) == 1

    def button(format: formats.OutputFormat) -> None:
        st.download_button(
            FORMATS[format],
            lambda: formats.export(text.showing(index, shown), format, name, on_notice=_said)[0],
            formats.file_name(name, format),
            key=f"parse_download_{format}",
            on_click="ignore",
            type="tertiary",
            disabled=not whole,
        )

    with st.popover("Download NPs", icon=":material/table:"), st.container(gap="xxsmall", width=260):
        if len(text.sentences) > 1:
            caption(f"All {len(text.sentences):,} sentences." if whole else "The text is still being parsed.")
        for format in FORMATS:
            button(format)
        if shown.model:
            caption("Brackets, Penn and IOB2 cannot say that a model made a tree: they read back as gold.")


def _said(notice: str) -> None:
    """The menu says it before the click. During a download nothing can be shown."""
