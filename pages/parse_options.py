"""The Parse page's row of choices. Each is kept in the address."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from nestnp.models.chunker.registry import list_chunkers
from nestnp.pages.access import is_owner
from nestnp.pages.widgets import available_models, caption, describe_model, pick_model

ALSO = ("WHNP", "NML")


class Options(NamedTuple):
    model: str
    rival: str | None
    chunker: Path | None
    also: tuple[str, ...]  # labels that are shown like NPs


def choose_options() -> Options:
    models = {model.name: model for model in available_models()}
    with st.container(horizontal=True, vertical_alignment="center", key="parse_options"):
        st.text("Model")
        name = pick_model(explain=False, label_visibility="collapsed")
        caption(describe_model(models[name]))
        rival = st.selectbox(
            "Compare with",
            list(models),
            index=None,
            placeholder="Compare with…",
            key="compare",
            bind="query-params",
            label_visibility="collapsed",
            width=170,
        )
        chunker = _chunker(models[name].config.language)
        hint = "The flat chunker’s IOB2 tags under the tree, with the NPs that they cannot express."
        flat = st.toggle(
            "Flat chunks",
            key="flat",
            bind="query-params",
            disabled=not chunker,
            help=hint if chunker else "There is no chunker for this model’s language.",
        )
        hint = "Show wh-phrases (“which bus”) and nominals (“oil price” in “oil price rises”) like NPs."
        also = st.toggle("WHNP, NML", key="also", bind="query-params", help=hint)
    return Options(name, rival, chunker if flat else None, ALSO if also else ())


def _chunker(language: str) -> Path | None:
    visible = (chunker for chunker in list_chunkers() if chunker.bundled or is_owner())
    return next((chunker.path for chunker in visible if chunker.config.language == language), None)
