"""Kills, a full disk, damage, several processes, backups and the stored format."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from nestnp.core.errors import NestnpError
from nestnp.core.home import home
from nestnp.core.search.engine import Search
from nestnp.core.sentence import Phrase
from nestnp.core.workspace import database
from nestnp.core.workspace.backup import back_up, restore
from nestnp.core.workspace.corpora import add_corpus, delete_corpus, get_corpus, list_corpora
from nestnp.core.workspace.database import Damaged, WorkspaceError, database_path, reading
from nestnp.core.workspace.entries import list_entries, save_gold
from nestnp.core.workspace.queries import find

HERE = Path(__file__).parent
WRITER = """
import sys
from contextlib import suppress
from dataclasses import replace
from nestnp.core.formats import read_corpus
from nestnp.core.workspace.corpora import NameTaken, add_corpus, get_corpus
from nestnp.core.workspace.entries import Conflict, list_entries, save_gold

trees = list(read_corpus(sys.argv[1]))
print(flush=True), input()
with suppress(NameTaken):
    add_corpus("shared", trees)
add_corpus(sys.argv[2], trees)
saved = 0
while saved < 10:
    (entry,) = list_entries(get_corpus("shared").id, 0, 1)
    with suppress(Conflict):
        save_gold(entry, replace(entry.sentence, id=entry.sentence.id + sys.argv[2]))
        saved += 1
"""


def contents():
    return {c.name: [(e.original, e.edited) for e in list_entries(c.id)] for c in list_corpora()}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks.")
def test_a_hundred_kills_lose_nothing_acknowledged(tiny_path):
    command = [sys.executable, HERE / "workspace_kills.py", tiny_path, "100"]
    counts = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert counts["added"] > 20 and counts["edited"] > 20 and counts["unfinished"] > 0


def test_processes_that_start_together_lose_no_import_and_no_edit(tiny_path, tiny_trees):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tiny_path, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    assert {c.name: c.size for c in list_corpora()} == dict.fromkeys(["shared", *"abc"], len(tiny_trees))
    (entry,) = list_entries(get_corpus("shared").id, 0, 1)
    assert sorted(entry.sentence.id) == sorted("1" + "abc" * 10)


def test_a_full_disk_loses_nothing_and_search_still_works(tiny_trees, monkeypatch):
    corpus = add_corpus("kept", tiny_trees * 10)
    before, prepare = contents(), database._prepare

    def with_no_room(db, path):
        prepare(db, path)
        db.execute("PRAGMA max_page_count = 1")  # which means the present size

    with monkeypatch.context() as patch:
        patch.setattr(database, "_prepare", with_no_room)
        with pytest.raises(WorkspaceError, match="disk is full"):
            add_corpus("large", tiny_trees * 10)
        (entry,) = list_entries(corpus.id, 0, 1)
        with pytest.raises(WorkspaceError, match="disk is full"):
            save_gold(entry, replace(entry.sentence, id="long" * 50_000))
        assert len(find(corpus, Search("NP < PP"))) >= 20
        assert contents() == before
    assert add_corpus("large", tiny_trees * 10).size == corpus.size


def test_writes_that_the_system_refuses_lose_nothing(tiny_path, tiny_trees, tmp_path):
    pytest.importorskip("resource")
    add_corpus("kept", tiny_trees)
    before = contents()
    (large := tmp_path / "large.mrg").write_text(tiny_path.read_text() * 100)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    limited = f"{limit}; from nestnp.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-Bc", limited, "corpus", "add", large], capture_output=True, text=True
    )
    assert done.returncode == 1 and "Free some space" in done.stderr and "Traceback" not in done.stderr
    assert contents() == before


def test_backup_and_restore(tiny_trees, tmp_path):
    (entry,) = list_entries(add_corpus("one", tiny_trees).id, 0, 1)
    save_gold(entry, replace(entry.sentence, phrases=(Phrase(0, 3, "NP"),)))
    (model := home() / "models" / "mine").mkdir(parents=True)
    (model / "weights").write_text("old")
    before = contents()
    back_up(backup := tmp_path / "backup.zip")

    delete_corpus(entry.corpus)
    add_corpus("two", tiny_trees[:2])
    (model / "weights").write_text("new")
    later = contents()
    notes = restore(backup)
    assert contents() == before and "mine-restored" in notes[1]
    assert {p.parent.name: p.read_text() for p in home().glob("models/*/*")} == {
        "mine": "new",
        "mine-restored": "old",
    }
    restore(next(home().glob("backups/*.zip")))
    assert contents() == later


def test_a_damaged_workspace_is_named_and_can_be_restored(tiny_trees, tmp_path):
    add_corpus("one", tiny_trees)
    before = contents()
    back_up(backup := tmp_path / "backup.zip")
    database_path().write_bytes(b"not a database" * 1000)
    with pytest.raises(Damaged, match="nestnp corpus restore"):
        list_corpora()
    assert "was moved to" in restore(backup)[0]
    assert contents() == before


@pytest.mark.parametrize("fault", ["cut short", "another zip", "no database"])
def test_a_bad_backup_changes_nothing(fault, tiny_trees, tmp_path):
    add_corpus("one", tiny_trees)
    before = contents()
    back_up(backup := tmp_path / "backup.zip")
    if fault == "cut short":
        backup.write_bytes(backup.read_bytes()[:-100])
    else:
        with zipfile.ZipFile(backup, "w") as archive:
            archive.writestr("notes.txt" if fault == "another zip" else "workspace.sqlite", "text" * 100)
    with pytest.raises(NestnpError, match="not a whole backup"):
        restore(backup)
    assert contents() == before


def test_a_newer_format_is_refused(tiny_trees):
    add_corpus("one", tiny_trees)
    with closing(sqlite3.connect(database_path())) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(WorkspaceError, match=r"version 99.*Upgrade"):
        list_corpora()


@pytest.mark.parametrize("as_backup", [True, False])
def test_version_1_opens(as_backup):
    fixture = HERE / "data" / "workspace-v1.zip"
    restore(fixture) if as_backup else shutil.unpack_archive(fixture, home())
    corpus = get_corpus("Version 1")
    assert (corpus.credit, corpus.np_labels, corpus.size, corpus.gold) == ("A fixture.", {"NP", "WHNP"}, 4, 2)
    gold, edited, parsed, text = list_entries(corpus.id)
    assert [entry.state for entry in (gold, edited, parsed, text)] == ["gold", "gold", "model", "text"]
    assert [np.text for np in gold.sentence.noun_phrases] == ["The old fox"]
    assert (edited.original.multiword_nps, edited.sentence.multiword_nps) == ({(2, 4)}, {(1, 4)})
    assert parsed.sentence.steps[0].probabilities == ((0.75, 0.125, 0.125),)
    assert text.sentence.offsets == ((0, 1), (2, 6))
    assert len(find(corpus, Search("NP-SBJ < JJ"))) == 1
    assert save_gold(edited, None).sentence == edited.original
    with reading() as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
