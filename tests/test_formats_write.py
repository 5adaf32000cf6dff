import csv
import io
from dataclasses import replace

import pytest
from format_samples import BRAT, BRAT_TEXT, PENN, SAMPLES, quiet
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import sentences

from nestnp.core.chunks import minimal_nps
from nestnp.core.errors import NestnpError
from nestnp.core.formats import (
    as_gold,
    export,
    penn,
    read_bytes,
    read_corpus,
    read_string,
    read_uploads,
    save,
    write,
)
from nestnp.core.noun_phrases import listed_nps
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import Phrase, Sentence

NESTED = ["brackets", "jsonl", "penn", "conllu", "brat"]
AWKWARD = [
    *[
        "file(s)",
        "(",
        ")",
        ":)",
        "[",
        "]",
        "[SEP]",
        "[NP",
        "]NP",
        "NP",
        "-LRB-",
        "-NONE-",
        "<curly>",
        "-SP-",
        "|",
    ],
    *[
        "12 000",
        "#",
        "%",
        ";",
        "//",
        "*x*",
        "_",
        "*T*-1",
        "🦊",
        "\u00ad",
        "\u200b",
        "5\u200amg",
        "B-NP",
        "1",
        "2",
    ],
    *["=SUM(A1)", "<b>", "“", '"', "{", "\\", "a\ufeff", "1.", "(1)", "O"],
]


def text(items, format, steps=False):
    return "".join(write(items, format, steps, on_notice=quiet))


def again(items, format, named=None):
    data, name, _ = export(items, format, "a", on_notice=quiet)
    return list(read_bytes(data, name, named, on_notice=quiet))


@pytest.mark.parametrize("format", [*NESTED, "iob2"])
@settings(max_examples=40)
@given(st.lists(sentences(st.sampled_from(AWKWARD), 6), min_size=1, max_size=3))
def test_any_sentence_reads_back(format, items):
    expected = {"brackets": listed_nps, "iob2": lambda s: [np.span for np in minimal_nps(s)]}.get(
        format, lambda s: s.np_spans
    )
    found = again(items, format, format)
    assert [(s.words, s.np_spans) for s in found] == [(s.words, set(expected(s))) for s in items]


@given(sentences(st.text(min_size=1, max_size=4), 5))
def test_jsonl_and_penn_lose_no_word_or_phrase(sentence):
    assert list(read_string(text([sentence], "jsonl", steps=True))) == [with_steps(sentence)]
    (found,) = read_string(text([sentence], "penn"))
    assert (found.words, found.phrases, found.tags) == (sentence.words, sentence.phrases, sentence.tags)


@pytest.mark.parametrize("format", [*NESTED, "iob2"])
def test_brackets_in_the_text_survive_every_export(format):
    words = ("The", "file", "(", "s", ")", "(", "all", "new", ")", "vanished", ":)", "12 000", "owls")
    phrases = (Phrase(0, 9, "NP"), Phrase(0, 5, "NP"), Phrase(11, 13, "NP"))
    (found,) = again([Sentence(words, phrases, text="The file(s) (all new) vanished :) 12 000 owls")], format)
    assert found.words == words
    assert found.np_spans == {phrase.span for phrase in phrases[format == "iob2" :]}


def test_brackets_and_their_steps():
    first, _ = read_string(PENN)
    lines = text([first], "brackets", steps=True).splitlines()
    assert lines[0] == "[NP José] took [NP [NP the bus] to [NP York]] ."
    assert lines[2] == "# step 2: José |D| took |D| the bus |NP| to York |D| ."
    assert [found.np_spans for found in read_string("\n".join(lines))] == [first.np_spans]


@pytest.mark.parametrize(
    ("format", "source"),
    [
        ("penn", "( (S (NP-SBJ-1 (NNS Owls)) (CODE <x>) (VP (VBP hunt) (NP (-NONE- *-1)))))\n"),
        ("brackets", "[S [NP_i the dog] [VP [V barked]]]\n"),
        ("iob2", "Owls NNS B-NP B-ANIMAL\nhunt VBP B-VP O\n\n"),
    ],
)
def test_source_annotation_comes_back_even_through_jsonl(format, source):
    assert text(again(read_string(source), "jsonl"), format) == source


def test_an_edited_tree_keeps_function_tags_and_traces():
    (old,) = read_string(
        "( (S (NP-SBJ (-NONE- *)) (VP (VB Feed) (NP-1 (DT the) (NNS owls)) "
        "(PP-LOC (IN in) (NP (NN-HLN York))) (ADVP (-NONE- *T*-2)))))"
    )
    new = replace(old, phrases=(*old.phrases, Phrase(1, 5, "NP")), tags=("VBP", *old.tags[1:]))
    assert penn.to_string(new) == (
        "( (S (NP-SBJ (-NONE- *)) (VP (VBP Feed) (NP (NP-1 (DT the) (NNS owls)) "
        "(PP-LOC (IN in) (NP (NN-HLN York)))) (ADVP (-NONE- *T*-2)))))"
    )


@given(sentences(st.just("w"), 4).filter(lambda sentence: len(sentence.words) == 4))
def test_any_edit_of_a_penn_tree_keeps_its_traces(other):
    (old,) = read_string(
        "(S (NP (-NONE- *1)) (NP-SBJ (DT w) (NN w) (X (Y (-NONE- *2)))) (VP (VB w) (NP -NONE- *3) (RB w)))"
    )
    written = penn.to_string(replace(old, phrases=other.phrases, tags=other.tags))
    (found,) = read_string(written)
    assert (found.phrases, found.tags) == (other.phrases, other.tags)
    assert [written.count(f"*{number}") for number in (1, 2, 3)] == [1, 1, 1]


def test_brat_keeps_other_annotations_but_not_those_of_a_removed_np(tmp_path):
    first, second = read_uploads([("a.ann", BRAT.encode()), ("a.txt", BRAT_TEXT.encode())])
    edited = replace(first, phrases=tuple(phrase for phrase in first.phrases if phrase.span != (2, 4)))
    save([edited, second], tmp_path / "b", "brat")
    assert (tmp_path / "b.txt").read_text("utf-8") == BRAT_TEXT
    notes = (tmp_path / "b.ann").read_text("utf-8")
    assert "T7\tNP 27 31\tOwls\nR1\tCoreference Arg1:T7 Arg2:T1\n" in notes
    assert (
        "\tPlace 21 25\tYork" in notes and "AnnotatorNotes T2\tor does" in notes and "Definite" not in notes
    )
    for paths in (tmp_path, tmp_path / "b.txt", sorted(tmp_path.iterdir())):
        assert [found.np_spans for found in read_corpus(paths)] == [edited.np_spans, second.np_spans]


def test_brat_spells_out_contractions():
    sentence = Sentence(
        ("a", "a", "praia"), (Phrase(1, 3, "NP"),), text="à praia", offsets=((0, 1), (0, 1), (2, 7))
    )
    assert [(found.words, found.np_spans) for found in again([sentence], "brat")] == [
        (sentence.words, {(1, 3)})
    ]


def test_offsets_count_code_points(tmp_path):
    fox = Sentence(("🦊", "the", "old", "barn"), (Phrase(1, 4, "NP"),))
    (row,) = csv.DictReader(io.StringIO(text([fox], "csv")))
    assert (row["char_start"], row["char_end"], row["head"]) == ("2", "14", "barn")
    save([fox], tmp_path / "fox.ann", "brat")
    assert "NP 2 14\tthe old barn" in (tmp_path / "fox.ann").read_text("utf-8")


@pytest.mark.parametrize("word", ["=SUM(A1)", "+1", "-x", "@cmd"])
def test_a_formula_stays_text_in_csv(word):
    sentence = Sentence((word, "rose"), (Phrase(0, 1, "NP"),), document=word)
    (row,) = csv.DictReader(io.StringIO(export([sentence], "csv", "a").data.decode("utf-8-sig")))
    assert row["text"] == row["head"] == row["document"] == f"'{word}"


@pytest.mark.parametrize("format", [*NESTED, "iob2"])
@pytest.mark.parametrize(
    "change", [{"model": "en"}, {"known": "nothing", "phrases": ()}, {"known": "minimal"}]
)
def test_what_is_not_gold_keeps_its_mark_or_the_user_is_told(format, change):
    sentence = replace(Sentence(("owls", "hunt"), (Phrase(0, 1, "NP"),)), **change)
    notices = []
    data, name, _ = export([sentence], format, "a", on_notice=notices.append)
    (found,) = read_bytes(data, name, format, on_notice=quiet)
    kept = all(getattr(found, key) == value for key, value in change.items())
    assert kept != any("read back as gold" in notice for notice in notices)


def test_a_penn_tree_loses_its_mark_once_accepted():
    (parsed,) = read_string("(TOP-MODEL-en-paper (NP (NNS owls)) (VBP hunt))")
    assert (parsed.model, parsed.merges) == ("en-paper", {(0, 2): "R"})
    assert penn.to_string(replace(parsed, model="")) == "(TOP (NP (NNS owls)) (VBP hunt))"


def test_model_output_given_as_gold_is_reported():
    notices = []
    items = [Sentence(("a",), model="en"), Sentence(("b",))]
    assert list(as_gold(items, notices.append)) == items
    assert notices == ["Not gold: the model “en” made 1 tree that nobody accepted."]


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.mrg").write_text("old")
    with pytest.raises(NestnpError):
        save(read_string(PENN + "(S (NP )"), path, "penn")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_brat_never_replaces_a_lone_text(tmp_path):
    (path := tmp_path / "story.txt").write_text("My story")
    with pytest.raises(NestnpError, match="would replace"):
        save(read_string(PENN), tmp_path / "story", "brat")
    assert path.read_text() == "My story"


def test_convert(run, tmp_path):
    assert run("convert", "-", input=SAMPLES["conllu"]) == (0, SAMPLES["brackets"], "")
    assert run("convert", "-", "-f", "jsonl", "--steps", "-o", tmp_path / "a.gz", input=PENN).code == 0
    assert [len(found.steps) for found in read_corpus(tmp_path / "a.gz")] == [4, 1]


def test_convert_names_a_bad_tree_or_skips_it(run, tmp_path):
    (path := tmp_path / "a.mrg").write_text(f"(NP (NN ice) (HYPH ) (NN cap))\n{PENN}", "utf-8")
    code, out, err = run("convert", path)
    assert (code, out, err.count("\n")) == (1, "", 1) and "a.mrg, line 1" in err and "--skip-invalid" in err
    code, out, err = run("convert", path, "--skip-invalid")
    assert (code, out) == (0, SAMPLES["brackets"]) and "a.mrg, line 1" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-", "-f", "brat"], "--output"),
        (["-", "-f", "csv", "--steps"], "no place for steps"),
        (["-", "-o", "no/such/a.txt"], "no such folder"),
        (["nowhere.mrg"], "no such file"),
    ],
)
def test_convert_refuses_clearly(run, arguments, cause):
    code, out, err = run("convert", *arguments, input=PENN)
    assert (code, out) == (1, "") and cause in err
