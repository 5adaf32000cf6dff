import csv
import json

import pytest

from nestnp.core.formats import read_string

TREES = """(S (NP-SBJ (NP (DT The) (NN roof)) (PP (IN of) (NP (DT the) (NN barn)))) (VP (VBD leaked)))
(S (NP-SBJ (NN =SUM)) (VP (VBD hit) (NP (DT The) (NN barn))))
"""


@pytest.fixture
def bank(tmp_path):
    (path := tmp_path / "bank.mrg").write_text(TREES)
    return path


def listed(run):
    return {row["name"]: row for row in json.loads(run("corpus", "list", "--json").out)}


def test_the_life_of_a_corpus(run, bank, tmp_path):
    assert "Added “bank”: 2 sentences, 10 words" in run("corpus", "add", bank).err
    assert "already a corpus" in run("corpus", "add", bank).err
    assert run("corpus", "rename", "bank", "Barns").code == 0
    assert "No phrase is labelled “DP”" in run("corpus", "labels", "Barns", "DP").err
    assert run("corpus", "labels", "Barns", "NP", "PP").out.startswith("NPs: NP PP\n")
    assert listed(run)["Barns"]["np_labels"] == ["NP", "PP"]
    assert run("corpus", "export", "Barns", "--format", "penn").out.split() == TREES.split()

    assert run("corpus", "backup", tmp_path / "backup.zip").code == 0
    assert run("corpus", "delete", "Barns", input="n\n").code and "Barns" in run("corpus", "list").out
    assert run("corpus", "delete", "Barns", "--yes").code == 0
    assert "The workspace has “Demo”." in run("corpus", "export", "Barns").err
    assert run("corpus", "restore", tmp_path / "backup.zip").code == 0
    assert listed(run)["Barns"]["sentences"] == 2


def test_a_bad_tree_adds_nothing_unless_it_is_skipped(run, bank):
    bank.write_text(TREES + "(NP (NN ice) (HYPH ) (NN cap))\n")
    failed = run("corpus", "add", bank)
    assert failed.code == 1 and "bank.mrg, line 3" in failed.err and "bank" not in listed(run)
    assert "line 3" in run("corpus", "add", bank, "--skip-invalid").err
    assert listed(run)["bank"]["sentences"] == 2


def test_plain_text_is_parsed_and_is_not_gold(run, tmp_path, tiny_fast):
    (story := tmp_path / "story.txt").write_text("The old fox slept. Owls hunt small mice.")
    assert "Parsed 2 sentences" in run("corpus", "add", story, "--model", tiny_fast).err
    assert [listed(run)["story"][key] for key in ("sentences", "gold", "unparsed")] == [2, 0, 0]
    assert "--all" in run("corpus", "export", "story").err
    first, _ = read_string(run("corpus", "export", "story", "--all", "--format", "jsonl").out)
    assert (first.document, first.model, first.multiword_nps) == ("story", "tiny-fast", {(0, 3)})
    assert "--input text" in run("corpus", "add", story.rename(tmp_path / "notes.dat")).err


@pytest.mark.parametrize("stored", [False, True])
def test_search(run, bank, stored):
    run("corpus", "add", bank)
    where = ["--corpus", "bank"] if stored else [bank]
    assert run("search", "NP", *where, "--count").out == "5\n"
    assert run("search", "NP-SBJ < PP", *where).out == "bank:1\t[NP-SBJ The roof of the barn] leaked\n"
    assert run("search", "NP < DT", *where, "--frequencies", "phrases").out == "2\tthe barn\n1\tthe roof\n"
    rows = list(csv.DictReader(run("search", "NP-SBJ", *where, "--csv").out.splitlines()))
    assert [(row["head"], row["right"]) for row in rows] == [("roof", "leaked"), ("'=SUM", "hit The barn")]
    assert run("search", "NP < (PP", *where).err.endswith("NP < (PP\n     ^\n")
    assert "limit of 0 seconds" in run("search", "NP", *where, "--time-limit", 0).err


def test_search_needs_one_place(run, bank):
    assert "either" in run("search", "NP").err and "either" in run("search", "NP", bank, "--corpus", "x").err
