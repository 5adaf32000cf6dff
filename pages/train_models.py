"""The Train page's models: each one's card, and renaming and deleting one's own."""

from collections.abc import Callable, Iterable

import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.pages.widgets import caption, notice
from nestnp.training.jobs.shelf import Model, all_models, delete_model, rename_model


def show() -> None:
    models = {model.name: model for model in all_models()}
    if not models:
        notice("No model is installed. Train one on the left, from a Hugging Face encoder.")
        return
    asked = st.query_params.get("model")
    st.session_state["train_model"] = asked if asked in models else list(models)[-1]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                "Model",
                list(models),
                format_func=lambda name: f"{name} (bundled)" if models[name].bundled else name,
                key="train_model",
                on_change=lambda: st.query_params.update(model=st.session_state["train_model"]),
            )
            model = models[name]
            if not model.bundled:
                _actions(model)
        if problem := st.session_state.pop("train_model_problem", ""):
            notice(problem, "error")
        caption(f"{model.description} {model.size() / 1e6:,.1f} MB in {model.path}")
        with st.container(key="train_card"):
            st.markdown(model.card_markdown().partition("\n")[2])
    table(models.values())


def table(models: Iterable[Model]) -> None:
    st.dataframe(
        [
            {
                "Model": m.name,
                "Engine": m.engine,
                "Language": m.language,
                "Data": ", ".join(m.card.data),
                "Dev F1": m.headline,
            }
            for m in models
        ],
        column_config={
            "Dev F1": st.column_config.TextColumn(help="Each on its own dev set, so not comparable.")
        },
    )


def _actions(model: Model) -> None:
    def rename() -> None:
        new_name = st.session_state[f"train_new_name_{model.name}"].strip()
        if new_name != model.name:
            rename_model(model.name, new_name)
            st.query_params["model"] = new_name

    with (
        st.popover("Rename", icon=":material/edit:", key=f"train_rename_{model.name}"),
        st.form("rename", border=False),
    ):
        st.text_input("New name", model.name, key=f"train_new_name_{model.name}")
        st.form_submit_button("Rename this model", on_click=_act, args=(rename,))
    with st.popover("Delete", icon=":material/delete:", key=f"train_delete_{model.name}"):
        caption(f"“{model.name}” is deleted for good. Models that were trained from it go on working.")
        st.button("Delete this model", on_click=_act, args=(lambda: delete_model(model.name),))


def _act(action: Callable[[], None]) -> None:
    try:
        action()
    except (NestnpError, OSError) as error:
        st.session_state["train_model_problem"] = str(error)
