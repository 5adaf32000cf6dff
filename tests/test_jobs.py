"""Jobs, with their real processes. A suspended one holds up the queue at no cost."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import nestnp
from nestnp.core.errors import NestnpError
from nestnp.core.workspace.corpora import add_corpus, delete_corpus
from nestnp.core.workspace.entries import list_entries, save_gold
from nestnp.models.registry import list_models, models_folder
from nestnp.training.jobs import control, process, store, worker
from nestnp.training.jobs.choices import command_line, job_settings
from nestnp.training.jobs.control import Data
from nestnp.training.jobs.estimate import estimate, in_words, workload
from nestnp.training.jobs.shelf import check_name, free_name
from nestnp.training.jobs.store import get_job, list_jobs
from nestnp.training.jobs.summary import standing
from nestnp.training.progress import Event, log_event

RECORD = Path(__file__).parent / "data" / "job-v1.json"


@pytest.fixture(autouse=True)
def no_job_left_running(fresh_home):
    yield
    for job in list_jobs():
        process.kill(job.record.pid, job.record.token)


@pytest.fixture
def submit(tiny_trees):
    def submit(name, suspended=False, data=None):
        with store.lock():  # so that it is not suspended with the lock in hand
            job = control.submit(name, [data or Data("tiny", tiny_trees)], job_settings(engine="chunker"))
            if suspended:
                psutil.Process(job.record.pid).suspend()
        return job

    return submit


def wait_until(holds):
    deadline = time.monotonic() + 600
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def old_job(id=1, **changes):
    store.job_folder(id).mkdir(parents=True)
    shutil.copy(RECORD, store.job_folder(id) / store.RECORD)
    return store.update(id, **changes)


def test_a_job_outlives_its_starter_and_goes_on_from_its_checkpoint(run, tiny_trees, tiny_encoder):
    trees = [
        replace(
            tree, words=(f"{tree.words[0]}{'s' * copy}", *tree.words[1:]), text="", offsets=(), source=None
        )
        for copy in range(2)
        for tree in tiny_trees
    ]
    corpus = add_corpus("My notes", trees)
    options = ["--base", tiny_encoder.name, "--epochs", "12", "--set", "width=16", "--device", "cpu"]
    command = [sys.executable, "-m", "nestnp", "jobs", "start", "My notes", *options]
    started = subprocess.run(command, cwd=tiny_encoder.parent, capture_output=True, text=True, check=True)
    assert started.stdout == "1\n"
    delete_corpus(corpus.id)  # the job has its own copy

    wait_until(lambda: get_job(1).has_checkpoint or not get_job(1).active)
    assert "goes on from its last checkpoint" in run("jobs", "cancel", 1).err
    first = get_job(1).events()[0]
    assert "en-my-notes" not in [model.name for model in list_models()]
    with pytest.raises(NestnpError, match="never overwritten"):
        check_name("EN-my-notes")

    (models_folder() / "en-my-notes").mkdir(parents=True)  # someone takes its name meanwhile
    resumed = run("jobs", "resume", 1, "--wait")
    assert resumed.code == 0 and "“en-my-notes-2” is ready" in resumed.err, resumed.err
    events = get_job(1).events()
    assert events[0] == first and events[-1].done == 1
    assert {event.epoch for event in events if event.dev} == set(range(1, 13))
    assert not any((models_folder() / "en-my-notes").iterdir())
    assert sorted(path.name for path in get_job(1).folder.iterdir()) == [
        "job.json",
        "log.txt",
        "progress.jsonl",
    ]
    assert "multiword" in run("jobs", "show", 1).out and "Split off a dev set" in run("jobs", "log", 1).out
    assert "`My notes`" in run("models", "show", "en-my-notes-2").out
    (model,) = [model for model in list_models() if not model.bundled]
    assert model.config.card.scores["multiword"] == max(e.dev["multiword"] for e in events if e.dev)


def test_jobs_queue_in_order_and_say_why_they_ended(run, submit):
    first, second, third = submit("a", suspended=True), submit("b"), submit("c")
    assert [standing(job) for job in (second, third)] == ["Waiting for job 1.", "Waiting for job 2."]
    with store.lock():
        control.cancel(second.id)
        assert standing(get_job(third.id)) == "Waiting for job 1."
        assert standing(control.resume(second.id)) == "Waiting for job 3."
    assert "Cancel it first" in run("jobs", "delete", 2).err
    assert "Only a cancelled or failed job" in run("jobs", "resume", 2).err
    control.cancel(second.id)

    shutil.rmtree(third.folder / store.TRAIN)
    psutil.Process(first.record.pid).kill()
    waited = run("jobs", "wait", 3)
    assert waited.code == 1 and "FileNotFoundError" in waited.err and "Traceback" in get_job(3).log()
    assert [job.state for job in list_jobs()] == ["failed", "cancelled", "failed"]
    assert "was killed" in run("jobs", "list").out

    assert run("jobs", "delete", 3).code == 0
    assert "There is no job 3" in run("jobs", "show", 3).err
    assert submit("c", suspended=True).id == 4  # its name is free again, its number is not


def test_only_gold_is_copied(submit, tiny_trees):
    corpus = add_corpus("Parsed", [replace(tree, model="en") for tree in tiny_trees[:3]])
    with pytest.raises(NestnpError, match="“Parsed” has no gold sentence"):
        submit("a", data=Data.of(corpus))
    with pytest.raises(NestnpError, match="no gold sentence"):
        submit("a", data=Data("file", [replace(tiny_trees[0], model="en")]))
    assert [path.name for path in store.jobs_folder().iterdir() if path.is_dir()] == []
    entry = list(list_entries(corpus.id))[1]
    save_gold(entry, replace(entry.original, known="nps"))
    job = submit("a", suspended=True, data=Data.of(corpus))
    (copied,) = worker._read(job.folder / store.TRAIN)
    assert (copied.words, copied.phrases, copied.known) == (tiny_trees[1].words, tiny_trees[1].phrases, "nps")


def test_a_record_of_format_1_opens_and_a_silent_death_is_explained():
    assert "restarted" in get_job(old_job().id).record.reason
    # This process is alive, and is not the job's: the id was given out again.
    starved = get_job(old_job(2, beat=time.time(), pid=os.getpid()).id)
    assert starved.state == "failed" and "memory ran out. It was using 2.0 GB" in starved.record.reason
    assert "by a person" in get_job(old_job(3, beat=time.time(), memory_free=10**10).id).record.reason
    (store.job_folder(3) / store.LOG).write_text("--- Started\nFatal Python error: Segmentation fault")
    assert "crashed" in get_job(3).record.reason
    assert get_job(old_job(4, model="old").id).state == "done"  # killed just after its model had moved

    (store.job_folder(2) / store.RECORD).write_text("{")
    (store.job_folder(3) / store.RECORD).write_text(
        json.dumps(json.loads(RECORD.read_text()) | {"format": 2})
    )
    assert [job.id for job in list_jobs()] == [4, 1]
    with pytest.raises(NestnpError, match="Upgrade"):
        get_job(3)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "full"), "The disk is full"),
        (RuntimeError("CUDA out of memory. Tried to allocate"), "Memory ran out"),
        (MemoryError(), "Memory ran out"),
        (NestnpError("No such encoder."), "No such encoder."),
        (KeyError("x"), "KeyError: 'x'"),
    ],
)
def test_a_failure_is_put_in_words(error, words):
    assert worker.explain(error).startswith(words)


@pytest.mark.parametrize(
    "name", ["", "..", "../up", "a/b", "a\\b", ".hidden", "dot.", "two words", "a\n", "x" * 61]
)
def test_a_name_stays_one_folder(name):
    with pytest.raises(NestnpError, match="A model's name"):
        check_name(name)
    check_name(free_name(name))


def test_bad_requests_start_nothing(run, tiny_path):
    for options, words in [
        (["Nowhere"], "no corpus “Nowhere”"),
        ([tiny_path, "--dev", tiny_path], "cannot be both"),
        ([tiny_path, "--preset", "best"], "no preset"),
        ([tiny_path, "--engine", "chunker", "--base", "en"], "no setting “base”"),
        ([tiny_path, "--epochs", "0"], "epochs is wrong"),
    ]:
        result = run("jobs", "start", *options)
        assert result.code == 1 and words in result.err
    assert not list_jobs()


def test_the_estimate_follows_the_settings_and_learns_from_finished_jobs():
    def load(**chosen):
        return workload(job_settings(base="some/encoder-base", layers=8, epochs=2, **chosen), 200, 5000)

    assert load() == (9000, 1)  # a tenth is held out
    assert load(lora_rank=0)[1] > 1 and load(engine="paper")[1] > 2
    log_event(old_job(state="done").folder, Event(1, 10, 90.0, loss=0.1))  # 500 words a second
    assert estimate(450_000, 1) == (30 + 900, "at the speed of job 1")
    assert [in_words(seconds) for seconds in (10, 70, 300, 2000, 20_000)] == [
        "under a minute",
        "about a minute",
        "about 5 minutes",
        "about 35 minutes",
        "about 6 hours",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="The quoting is another there.")
def test_the_command_line_keeps_names_as_text():
    line = command_line("jobs start", ["-x $(y); 'z'"], {"dev": ["a b", "-c"], "seed": 0, "base": None})
    assert shlex.split(line)[3:] == ["--dev", "a b", "--dev=-c", "--seed", "0", "--", "-x $(y); 'z'"]


def test_models_are_added_renamed_and_deleted_but_never_overwritten(run, tiny_fast, tmp_path):
    assert "no finished model" in run("models", "add", tmp_path).err
    assert run("models", "add", tiny_fast, "--name", "mine").code == 0
    assert "never overwritten" in run("models", "add", tiny_fast, "--name", "mine").err
    assert run("models", "rename", "mine", "ours").code == 0
    assert run("models", "list").out.splitlines()[-1].split() == ["ours", "fast", "en", "tiny"]
    assert run("models", "show", "ours").out.startswith("# `ours`")
    assert run("models", "path", "ours").out.strip() == str(models_folder() / "ours")
    assert nestnp.load("ours", "cpu").parse("Owls hunt mice.")

    job = old_job()
    store.update(job.id, plan=job.plan.model_copy(update={"settings": {"base": "ours"}}))
    assert "Job 1 trains from “ours”" in run("models", "delete", "ours", "--yes").err
    control.delete(job.id)
    assert run("models", "delete", "ours", input="n\n").code == 1
    assert "part of nestnp" in run("models", "delete", "en", "--yes").err
    assert "There is no model" in run("models", "delete", "../models/ours", "--yes").err
    assert run("models", "delete", "ours", "--yes").code == 0
    assert not any(models_folder().iterdir())
