"""The Train page. No job's process is started here: tests/test_jobs.py runs those."""

import shlex
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from nestnp.core.workspace.corpora import add_corpus, delete_corpus, get_corpus
from nestnp.core.workspace.demo import ensure_demo
from nestnp.training.jobs import process
from nestnp.training.jobs.shelf import add_model, all_models
from nestnp.training.jobs.store import get_job, list_jobs, update
from nestnp.training.progress import Event, log_event


@pytest.fixture(autouse=True)
def processes(monkeypatch):
    alive = set()
    monkeypatch.setattr(process, "spawn", lambda folder, token, log: alive.add(token) or 1)
    monkeypatch.setattr(process, "find", lambda pid, token: token in alive)
    monkeypatch.setattr(process, "kill", lambda pid, token: alive.remove(token))


def open_page(**query):
    page = AppTest.from_string("from nestnp.pages.train import show; show()", default_timeout=300)
    page.query_params.update(query)
    return ran(page)


def ran(widget):
    page = widget.run()
    assert not page.exception
    return page


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def press(page, label):
    return ran(labelled(page.button, label).click())


def text(page):
    return " ".join(
        [*(each.proto.body for each in page.get("html")), *(each.value for each in page.markdown)]
    )


def test_the_form_starts_the_job_that_its_command_would(run, tiny_trees):
    trees = [*tiny_trees[:10], *(replace(tree, model="en") for tree in tiny_trees[10:13])]
    page = open_page(corpus=str(add_corpus("<b>My *notes*", trees, credit="CC0").id))
    assert "10 gold sentences; 3 unreviewed" in text(page) and "no dev set" in text(page)
    assert "minute" in text(page) and "from nothing" not in text(page)
    labelled(page.number_input, "Epochs").set_value(3)  # in the same run as the click
    page = press(page, "Start training")
    plan = get_job(1).plan
    assert (plan.name, plan.sentences, plan.settings["base"], plan.settings["epochs"]) == (
        "en-b-my-notes",
        10,
        "en",
        3,
    )
    assert plan.settings["licence"].endswith("<b>My *notes*: CC0") and "<b>" not in text(page)
    assert run(*shlex.split(page.code[0].value)[1:]).code == 0
    assert get_job(2).plan == plan.model_copy(update={"name": "en-b-my-notes-2"})

    labelled(page.text_input, "Model name").set_value("en")
    assert "never overwritten" in text(press(page, "Start training")) and len(list_jobs()) == 2


def test_a_preset_suggests_a_base_and_a_base_an_engine():
    page = ran(labelled(open_page().selectbox, "Preset").select("paper"))
    assert labelled(page.selectbox, "Base").value == "google-bert/bert-base-cased"
    assert page.session_state["train_engine"] == "paper" and "from nothing" in text(page)
    page = ran(labelled(page.selectbox, "Preset").select("default"))
    assert (labelled(page.selectbox, "Base").value, page.session_state["train_engine"]) == ("en", "fast")
    page.session_state["train_engine"] = "chunker"
    assert "nestnp chunk train demo-1.jsonl --output en-demo-chunker" in ran(page).code[1].value


def test_a_job_is_followed_cancelled_resumed_and_removed():
    page = press(open_page(), "Start training")
    job = update(1, state="running")
    job.draft.mkdir(parents=True)
    log_event(job.draft, Event(0.25, 1, 100, loss=0.5))
    log_event(job.draft, Event(0.25, 1, 100, dev={"multiword": 80.0}))
    assert ran(page).get("progress")[0].proto.text == "25% done, about 5 minutes left."
    assert len(page.get("vega_lite_chart")) == 2
    assert "Cancelled at 25%" in text(press(page, "Cancel"))
    assert press(page, "Resume") and get_job(1).state == "queued"
    update(1, state="failed", reason="The disk is full.")
    assert "The disk is full." in text(ran(page))
    assert "No job yet" in text(press(page, "Remove this job"))


def test_a_model_is_renamed_and_deleted(tiny_fast):
    add_model(tiny_fast, "mine")
    page = open_page(view="Models", model="mine", base="mine")
    assert "`tiny`" in text(page) and labelled(page.selectbox, "Base").value == "mine"
    labelled(page.text_input, "New name").set_value("ours")
    page = press(page, "Rename this model")
    assert (
        labelled(page.selectbox, "Model").value == "ours" and labelled(page.selectbox, "Base").value != "mine"
    )
    press(page, "Delete this model")
    assert all(model.bundled for model in all_models())


def test_with_no_gold_the_page_says_where_to_get_some():
    ensure_demo()
    delete_corpus(get_corpus("Demo").id)
    assert "no gold sentences yet" in text(open_page())
