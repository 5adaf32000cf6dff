"""Learn: the teacher hands out a set and follows the class's results."""

import streamlit as st

from nestnp.core.exercise_results import hardest_rows, results_csv, student_rows
from nestnp.core.workspace import exercises as store
from nestnp.pages.access import is_owner, student_link
from nestnp.pages.exports import file_stem
from nestnp.pages.learn_widgets import choose, go
from nestnp.pages.widgets import caption, friendly_errors, notice

REFRESH_SECONDS = 10


def show() -> None:
    if not (titles := store.list_sets()):
        notice("There is no exercise set yet. Make one from your own sentences, or from a search.")
        st.button("Make a set", type="primary", on_click=go, kwargs={"view": "new"})
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        set_id = choose("Exercise set", titles, "set", next(iter(titles)), menu=True)
        stem = file_stem(titles[set_id])
        data, icon = store.get_set(set_id).to_json(), ":material/download:"
        st.download_button("File for students", data, f"{stem}.exercises.json", "application/json", icon=icon)
        st.button("Try it as a student", on_click=go, kwargs={"view": "exercises", "set": set_id})
        st.space("stretch")
        with st.popover("Delete", type="tertiary"):
            caption("The set and all its results will be gone for good.")
            st.button("Delete the set and its results", on_click=_delete, args=(set_id,))
    if link := student_link("learn", set=set_id):
        caption("Give students this link:")
        st.code(link, language=None)
    else:
        caption(
            "Students open the file under Learn, Exercises in their own nestnp. To give them a link instead, "
            "and see their results here, start the app with: nestnp app --share"
        )
    _results(set_id, stem)


def _delete(set_id: str) -> None:
    with friendly_errors():
        store.delete_set(set_id)
        go(view="results")


@st.fragment(run_every=REFRESH_SECONDS)
def _results(set_id: str, stem: str) -> None:
    if not is_owner():  # a fragment reruns without the page around it
        return
    with friendly_errors():
        if not (students := store.load_class(set_id)):
            notice("No one has started this set yet. Results appear here as students work.")
            return
        bar = st.column_config.ProgressColumn(min_value=0, max_value=100, format="%.0f%%")
        st.subheader("Students")
        st.dataframe(student_rows(students), hide_index=True, column_config={"Score": bar}, placeholder="–")
        st.download_button(
            "Results as CSV", results_csv(students), f"{stem}-results.csv", "text/csv", on_click="ignore"
        )
        st.subheader("Hardest exercises")
        st.dataframe(hardest_rows(students), hide_index=True, column_config={"Score": bar}, placeholder="–")
