"""The Train page: a new job on the left; jobs and models on the right."""

from pathlib import Path

import streamlit as st

from nestnp.pages import train_form, train_jobs, train_models
from nestnp.pages.widgets import choose, friendly_errors, heading

STYLE = Path(__file__).parent / "assets" / "train.css"
VIEWS = {"Jobs": train_jobs.show, "Models": train_models.show}


def show() -> None:
    if job := st.session_state.pop(train_form.STARTED, None):
        st.session_state["train_name"] = ""
        st.query_params.update(view="Jobs", job=str(job))
    st.html(STYLE)
    heading("Train", "Fine-tune a model on your gold sentences. Jobs go on when you close the tab.")
    left, right = st.columns([5, 9], gap="medium")
    with right, friendly_errors():
        VIEWS[choose("View", {name: name for name in VIEWS}, "view", "Jobs")]()
    with left.container(border=True), friendly_errors():  # last, as the first estimate has to import torch
        train_form.show()
