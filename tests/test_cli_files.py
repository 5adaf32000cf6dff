"""What the commands make of the files that they are given, to read and to write."""

import json
from pathlib import Path

import pytest

from nestnp import NestnpError
from nestnp.core.formats.unparsed import read_unparsed

TREE = "(S (NP-SBJ (DT The) (NN fox)) (VP (VBD ran)))\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "here" / "bank").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "here")
    Path("bank/a.mrg").write_text(TREE)
    Path("story.txt").write_text("The fox ran")
    Path("story.ann").write_text("T1\tNP 0 7\tThe fox\n")


@pytest.mark.parametrize(
    "command",
    [
        "convert bank/a.mrg -f brackets -o bank/../bank/a.mrg",
        "convert bank -o bank/a.mrg",
        "convert bank/a.mrg#a -o bank/a.mrg",
        "convert story.ann -o story.txt",
        "chunk tag story.txt -o story.txt",
        "chunk tag story.txt -f brat -o story",
        "chunk evaluate bank/a.mrg -o bank/a.mrg",
        "search NP bank/a.mrg -o bank/a.mrg",
        "evaluate story.ann --predicted bank/a.mrg -o bank/a.mrg",
    ],
)
def test_an_input_is_never_overwritten(run, command):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    result = run(*command.split())
    assert result.code == 1 and "part of the input" in result.err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("out.MRG", TREE),
        ("out.jsonl", '{"id"'),
        ("out.csv", "\ufeffdocument,"),
        ("out.txt", "[NP The fox] ran"),
        ("out.csv -f penn", TREE),
    ],
)
def test_the_suffix_names_the_format_unless_one_is_given(run, arguments, start):
    assert run("convert", "bank", "-o", *arguments.split()).code == 0
    assert Path(arguments.split()[0]).read_text("utf-8").startswith(start)


def test_matches_and_scores_go_to_a_file(run):
    assert run("search", "NP", "bank", "--csv", "-o", "nps.csv").out == ""
    assert Path("nps.csv").read_text("utf-8").startswith("\ufeffdocument,")
    assert run("evaluate", "bank", "--predicted", "bank", "--json", "-o", "scores.json").out == ""
    assert json.loads(Path("scores.json").read_text())["multiword"]["f1"] == 100


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("corpus backup .", "This is a folder."),
        ("corpus backup none/a.zip", "none: There is no such folder"),
        ("corpus backup story.txt", "would replace this file"),
        ("corpus restore none.zip", "nestnp: none.zip: No such file"),
    ],
)
def test_a_bad_path_is_named(run, command, message):
    result = run(*command.split())
    assert result.code == 1 and message in result.err


def test_a_backup_replaces_only_a_backup(run):
    assert run("convert", "bank", "-o", "bank.zip").code == 0
    assert [run("corpus", "backup", name).code for name in ("bank.zip", "b.zip", "b.zip")] == [1, 0, 0]


def test_text_that_could_not_be_parsed_says_how_to_go_on(run, monkeypatch):
    def fail(model, device):
        raise NestnpError("No device.")

    monkeypatch.setattr("nestnp.load", fail)
    result = run("corpus", "add", "story.txt", "--input", "tokens")
    assert result.code == 1 and "No device. The text is kept: `nestnp corpus parse`" in result.err


def test_the_demo_can_be_searched_first(run):
    assert int(run("search", "NP", "--corpus", "Demo", "--count").out) > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TREE, "The fox ran"),
        ("# a header\n" * 200 + TREE, "The fox ran"),
        ("[S [NP The fox] [VP ran]]", "The fox ran"),
        ("The DT B\nfox NN I\nran VBD O\n", "The fox ran"),
        ("The DT B-NP\nfox NN I-NP\n", "The fox"),
        ("(I think so)", "( I think so )"),
        ("We chose plan B\nnot the well-known B", "We chose plan B not the well - known B"),
        ("We flew a B-52", "We flew a B-52"),
        ("Blood type B\nBlood type O", "Blood type B Blood type O"),
        ("1 2 3 4 5 6 7 8 9 10", "1 2 3 4 5 6 7 8 9 10"),
        ("Write [NP the fox]", "Write [ NP the fox ]"),
    ],
)
def test_a_model_reads_a_corpus_by_its_words_and_prose_as_text(text, words):
    Path("input.txt").write_text(text)
    assert [" ".join(sentence.words) for sentence in read_unparsed("input.txt", "en")] == [words]


def test_a_named_input_is_text_whatever_it_looks_like():
    (sentence,) = read_unparsed("bank/a.mrg", "en", "tokens")
    assert list(sentence.words) == TREE.split()
