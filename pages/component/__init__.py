"""The one browser component. A mode is `NAME.js` in this folder, with whatever modules it imports.

`NAME.css` is included with its module. There is no build step: `loader.js` links the modules in the browser.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

FOLDER = Path(__file__).parent
IMPORT = re.compile(r'from "\./([\w-]+)\.js"')

Event = dict[str, Any]


def mount(
    mode: str, data: Mapping[str, Any], *, key: str, on_event: Callable[[Event], None] | None = None
) -> Event | None:
    """Draw a mode, and return the last event that it sent. `on_event` gets each new one before the rerun."""

    def deliver() -> None:
        if on_event and (event := st.session_state[key].get("event")):
            on_event(event)

    script, style = _bundle(mode)
    component = st.components.v2.component(f"nestnp_{mode}", js=script, css=style)
    # As one string, or Streamlit would try to turn the lists in it into tables.
    event: Event | None = component(key=key, data={"json": json.dumps(data)}, on_event_change=deliver).event
    return event


def standalone(mode: str, data: Mapping[str, Any], title: str) -> str:
    """One HTML file with the mode inside. It needs no server and makes no request."""
    script, style = _bundle(mode)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{style}</style>
<body class="standalone">
<script type="module">
{script}
render({{ parentElement: document.body, data: {{ json: {_literal(json.dumps(data))} }} }});
</script>
</html>
"""


@cache
def _bundle(mode: str) -> tuple[str, str]:
    """The script and the styles of a mode. Imported modules come first, so that a mode's styles win."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _read(f"{name}.js")
            for imported in IMPORT.findall(source):
                add(imported)
            sources[name] = source

    add(mode)
    styles = [_read(f"{name}.css") for name in ("theme", *sources) if (FOLDER / f"{name}.css").exists()]
    header = f"const MODE = {_literal(mode)};\nconst SOURCES = {_literal(sources)};\n"
    return header + _read("loader.js"), "\n".join(styles)


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _literal(value: object) -> str:
    """JavaScript for a value, safe inside a script element."""
    return json.dumps(value).replace("<", "\\u003c")
