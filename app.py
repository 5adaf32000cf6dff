"""The web app: `nestnp app`, or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from nestnp.pages.access import may_open
from nestnp.pages.guard import guards
from nestnp.pages.links import PAGES, page
from nestnp.pages.welcome import welcome
from nestnp.pages.widgets import friendly_errors

ASSETS = Path(__file__).parent / "pages" / "assets"


def main() -> None:
    current = st.navigation([page(name) for name in PAGES if may_open(name)], position="top")
    st.set_page_config(f"{current.title} · nestnp", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "app.css")
    with friendly_errors():
        current.run()


# With a function and not a script, no deep link can run a file of pages/ by itself.
app = st.App(main, middleware=guards(), lifespan=welcome)
