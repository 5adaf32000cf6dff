"""What every page needs: text that stays text, errors, and models."""

import re
import threading
import time
from base64 import b64encode
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

import nestnp
from nestnp.core.errors import NestnpError
from nestnp.models.registry import ModelInfo, get_model, list_models
from nestnp.pages.access import is_owner

if TYPE_CHECKING:
    from nestnp.core.canvas import Figure
    from nestnp.models.parser import Parser

ENGINES = {
    "fast": "Reads the sentence once, then merges; also names every phrase.",
    "paper": "The paper’s method: BERT re-reads the sentence and its pipes at every step.",
}
MOST_BUTTONS = 5  # more models than this are listed in a menu


def literal(text: str) -> str:
    """Users' text for a place that reads Markdown and has no literal form, such as a label or a toast.

    Backslashes do not stop arrows, dashes, emoji codes and bare links, so a word joiner splits those.
    """
    text = re.sub(
        r"(?<=:)(?=\S)|(?<=[-<>=~])(?=[-<>=])|(?=@)|(?<=www)(?=\.)", "\N{WORD JOINER}", text, flags=re.I
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def heading(title: str, subtitle: str = "") -> None:
    """The first line of a page."""
    st.html(f'<div class="nestnp-heading"><h1>{escape(title)}</h1><span>{escape(subtitle)}</span></div>')


def caption(text: str) -> None:
    """Like `st.caption`, but literal."""
    st.html(f'<div class="nestnp-caption">{escape(text)}</div>')


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    """Like `st.info` and its kin, but literal."""
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="nestnp-notice {kind}" role="{role}">{escape(text)}</div>')


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show an error that the user can act on as a message, and go on after the block."""
    try:
        yield
    except (NestnpError, OSError) as error:
        notice(str(error), "error")


def theme() -> Literal["light", "dark"]:
    return "dark" if st.context.theme.type == "dark" else "light"


def figure(drawn: "Figure", alt: str) -> None:
    """A drawing at its own size, which scrolls if it is too large. `st.html` would strip inline SVG."""
    source = f"data:image/svg+xml;base64,{b64encode(drawn.svg().encode()).decode()}"
    st.html(f'<div class="nestnp-figure" tabindex="0"><img src="{source}" alt="{escape(alt)}"></div>')


def available_models() -> list[ModelInfo]:
    """Students get the bundled models only."""
    return [model for model in list_models() if model.bundled or is_owner()]


def describe_model(model: ModelInfo) -> str:
    return f"{model.config.description} {ENGINES[model.config.engine]}".strip()


def pick_model(
    label: str = "Model",
    *,
    key: str = "model",
    explain: bool = True,
    label_visibility: Literal["visible", "collapsed"] = "visible",
) -> str:
    """The chosen model's name, which is kept in the address as `?KEY=NAME`."""
    models = {model.name: model for model in available_models()}
    if not models:
        raise NestnpError("No model is installed. Reinstall nestnp, or train one on the Train page.")
    names = list(models)
    hint = "\n\n".join(f"**{literal(name)}**: {literal(describe_model(models[name]))}" for name in names)
    common: dict[str, Any] = {"key": key, "help": hint, "label_visibility": label_visibility}
    if len(names) <= MOST_BUTTONS and all(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) for name in names):
        name = st.segmented_control(
            label, names, default=names[0], required=True, bind="query-params", **common
        )
    else:
        name = st.selectbox(label, names, bind="query-params", width=240, **common)
    if explain:
        caption(describe_model(models[name]))
    return name


def get_parser(name: str) -> "Parser":
    """The model, loaded once for all sessions. Its first use shows the download and the conversion."""
    if not is_owner() and name not in (model.name for model in available_models()):
        raise NestnpError(f"The model “{name}” is not shared. Choose a bundled one.")
    path = get_model(name).path
    changed = path.stat().st_mtime_ns
    loading, place, started = _start_loading(path, changed), st.empty(), time.monotonic()
    while wait([loading.parser], timeout=0.3).not_done:
        seconds = time.monotonic() - started
        place.progress(min(loading.share or 0.0, 1.0), f"{literal(loading.message)} ({seconds:.0f} s)")
    place.empty()
    if loading.parser.exception():
        _start_loading.clear(path, changed)  # so that the next visit tries again
    return loading.parser.result()


class _Loading:
    """A model that loads in a thread of its own, so that no click or closed tab breaks off its download."""

    def __init__(self, path: Path) -> None:
        self.message = f"Loading {path.name}"
        self.share: float | None = None
        self.parser: Future[Parser] = Future()
        threading.Thread(target=self._load, args=(path,), daemon=True).start()

    def _load(self, path: Path) -> None:
        try:
            self.parser.set_result(nestnp.load(path, progress=self._report))
        except Exception as error:  # raised again in each page that waits
            self.parser.set_exception(error)

    def _report(self, message: str, share: float | None) -> None:
        self.message, self.share = message, share


@st.cache_resource(max_entries=4, show_spinner=False)
def _start_loading(path: Path, changed: int) -> _Loading:
    return _Loading(path)


def choose(label: str, options: Mapping[str, str], param: str, default: str, *, menu: bool = False) -> str:
    """One of `options`, which maps values to labels. The address decides, so a link can change it too."""
    key, asked = f"choice_{param}", st.query_params.get(param, "")
    st.session_state[key] = chosen = asked if asked in options else default

    def remember() -> None:
        st.query_params[param] = st.session_state[key]

    values, name = list(options), options.__getitem__
    if menu:
        st.selectbox(
            label,
            values,
            format_func=name,
            key=key,
            on_change=remember,
            width=380,
            label_visibility="collapsed",
        )
    else:
        st.segmented_control(
            label,
            values,
            format_func=name,
            key=key,
            on_change=remember,
            required=True,
            label_visibility="collapsed",
        )
    return chosen
