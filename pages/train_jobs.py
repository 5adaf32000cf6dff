"""The Train page's jobs: one in full, with its curves, above the list of all."""

import time
from collections.abc import Callable

import altair as alt
import pandas as pd
import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.core.workspace.corpora import list_corpora
from nestnp.pages import train_models
from nestnp.pages.corpus_widgets import number_in_address
from nestnp.pages.links import page
from nestnp.pages.widgets import caption, literal, notice
from nestnp.training.jobs import control
from nestnp.training.jobs.estimate import progress
from nestnp.training.jobs.shelf import all_models
from nestnp.training.jobs.store import Job, list_jobs
from nestnp.training.jobs.summary import dev_score, recipe, standing
from nestnp.training.progress import Event
from nestnp.training.split import FEWEST_SENTENCES

REFRESH_SECONDS = 2
MOST_POINTS = 400  # of a loss curve
MOST_JOBS = 8  # older ones are folded away
DRAWN = ("multiword", "sequence", "chunks")
BADGES = {
    "queued": ":gray-badge[:material/hourglass_empty: Queued]",
    "running": ":blue-badge[:material/sync: Running]",
    "done": ":green-badge[:material/check: Done]",
    "failed": ":red-badge[:material/error: Failed]",
    "cancelled": ":orange-badge[:material/pause: Cancelled]",
}


def show() -> None:
    jobs = list_jobs()
    if not jobs:
        notice(
            "No job yet. Choose corpora on the left and press “Start training”. Its loss and dev scores are "
            "drawn here as it runs, and the finished model appears in every model picker."
        )
        if models := all_models():
            st.subheader("Models to start from", anchor=False)
            train_models.table(models)
        return
    active = {job.id for job in jobs if job.active}
    st.fragment(_jobs, run_every=REFRESH_SECONDS if active else None)(active)


def _jobs(were_active: set[int]) -> None:
    jobs = list_jobs()
    if not jobs or were_active != {job.id for job in jobs if job.active}:
        st.rerun()  # the form has a new base to offer, and the refreshing may start or stop
    asked = number_in_address("job")
    shown = next((job for job in jobs if job.id == asked), None)
    shown = shown or next((job for job in jobs if job.state == "running"), jobs[0])
    with st.container(border=True, key="train_job"):
        _details(shown)
    if len(jobs) > 1:
        for job in jobs[:MOST_JOBS]:
            _row(job, job is shown)
    if older := jobs[MOST_JOBS:]:
        with (folded := st.expander(f"{len(older)} older", key="train_older", on_change="rerun")):
            for job in older if folded.open else ():
                _row(job, job is shown)


def _details(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(literal(job.record.model or job.plan.name), anchor=False, width="content")
        st.markdown(BADGES[job.state], width="stretch")
        _actions(job)
    began = time.strftime("%d %b %Y, %H:%M", time.localtime(job.record.created))
    caption(f"Job {job.id}, {began}. {recipe(job)} {job.record.notes}")
    if problem := st.session_state.pop("train_job_problem", ""):
        notice(problem, "error")
    if job.active:
        st.progress(float(progress(job)[0]), standing(job))
    elif job.state == "done":
        _next_steps(job)
    else:
        notice(standing(job), "error" if job.state == "failed" else "warning")
    if events := job.events():
        _curves(job, events)
    with st.expander("Log"):
        st.code(job.log() or "Nothing yet.", None, wrap_lines=True)


def _actions(job: Job) -> None:
    if job.active:
        st.button("Cancel", icon=":material/stop:", on_click=_act, args=(control.cancel, job.id))
        return
    if job.state != "done":
        st.button("Resume", icon=":material/play_arrow:", on_click=_act, args=(control.resume, job.id))
    with st.popover("Remove", icon=":material/delete:", type="tertiary", key=f"train_remove_{job.id}"):
        caption(
            "Its model stays." if job.state == "done" else "Its checkpoint goes too, so it cannot resume."
        )
        st.button("Remove this job", on_click=_act, args=(control.delete, job.id))


def _act(action: Callable[[int], object], id: int) -> None:
    try:
        action(id)
    except (NestnpError, OSError) as error:
        st.session_state["train_job_problem"] = str(error)
    st.query_params["job"] = str(id)


def _next_steps(job: Job) -> None:
    name, names = job.record.model, [model.name for model in all_models()]
    if name not in names:
        notice(f"The job finished, but its model “{name}” has since been renamed or deleted.")
        return
    notice(f"{standing(job)} It is in every model picker.", "success")
    ids = {corpus.name: str(corpus.id) for corpus in list_corpora()}
    held_out = (job.plan.dev or job.plan.data) if dev_score(job) else ()
    query = next(({"corpus": ids[corpus]} for corpus in held_out if corpus in ids), {})
    base = job.plan.settings.get("base")
    with st.container(horizontal=True, vertical_alignment="center"):
        if base in names:
            query |= {"model": base, "second": name, "view": "Compare"}
            label = f"Compare with {literal(base)}"
        else:
            query, label = query | {"model": name}, "Evaluate"
        st.page_link(page("evaluate"), label=label, icon=":material/rule:", query_params=query)
        if job.plan.kind == "parser":
            st.page_link(
                page("parse"),
                label="Parse with it",
                icon=":material/account_tree:",
                query_params={"model": name},
            )
        if st.button("Its card", icon=":material/badge:", type="tertiary"):
            st.query_params.update(view="Models", model=name)
            st.rerun()


def _curves(job: Job, events: list[Event]) -> None:
    last = events[-1]
    total = job.plan.settings["epochs"] or last.epoch / last.done
    epochs = alt.X("Epoch:Q", scale=alt.Scale(domain=[0, total], nice=False))
    left, right = st.columns(2)
    losses = pd.DataFrame(
        [(e.epoch, e.loss) for e in events if e.loss is not None], columns=["Epoch", "Loss"]
    )
    losses = losses.groupby(losses.index * MOST_POINTS // max(len(losses), 1)).mean()
    chart = alt.Chart(losses, title="Training loss", height=280).mark_line(
        point=len(losses) < 3, color="#14948a"
    )
    left.altair_chart(chart.encode(epochs, alt.Y("Loss:Q", title=None), tooltip=["Epoch", "Loss"]))
    if not (kept := dev_score(job)):
        with right:
            small = job.state == "done" or (not job.plan.dev and job.plan.sentences < FEWEST_SENTENCES)
            caption(
                "No dev curve: the corpus is too small to split."
                if small
                else "Dev scores follow each epoch."
            )
        return
    rows = [(e.epoch, metric, f1) for e in events for metric, f1 in (e.dev or {}).items() if metric in DRAWN]
    scores = pd.DataFrame(rows, columns=["Epoch", "Metric", "F1"])
    legend = alt.Legend(orient="bottom-right", title=None)
    right.altair_chart(
        alt.Chart(scores, title=f"Dev F1 (kept: {kept[1]:.1f})", height=280)
        .mark_line(point=True)
        .encode(
            epochs,
            alt.Y("F1:Q", title=None, scale=alt.Scale(zero=False)),
            alt.Color("Metric:N", legend=legend),
            alt.Shape("Metric:N", legend=legend),
            tooltip=["Epoch", "Metric", "F1"],
        )
    )


def _row(job: Job, shown: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"train_row_{job.id}"):
        st.button(
            f"**{job.id}**&ensp;{literal(job.plan.name)}",
            key=f"train_show_{job.id}",
            type="tertiary",
            icon=":material/chevron_right:" if not shown else ":material/visibility:",
            on_click=st.query_params.update,
            kwargs={"job": str(job.id)},
        )
        st.space("stretch")
        kept = dev_score(job)
        if job.state == "running":
            st.caption(f"{progress(job)[0]:.0%}", width="content")
        elif kept:
            st.caption(f"dev F1 {kept[1]:.1f}", width="content")
        st.markdown(BADGES[job.state], width=110)
