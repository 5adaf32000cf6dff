import json

import pytest
from format_samples import (
    BRAT,
    BRAT_TEXT,
    CONLL2012,
    IOB2,
    ITEMS,
    JSONL,
    NPS,
    ONTONOTES,
    SAMPLES,
    WORDS,
    quiet,
)

from nestnp.core.errors import InputError
from nestnp.core.formats import NotACorpus, decode, read_bytes, read_string, read_uploads

GOOD = "(S (NP (DT a) (NN fox)) (VP (VBD ran)))\n"
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no last newline": lambda text: text.rstrip().encode(),
    "comments": lambda text: f"# Our corpus (2nd draft\n# [NP?\n\n{text}".encode(),
    "code fence": lambda text: f"```\n{text}\n```\n".encode(),
    "blank lines": lambda text: f"\n\n{text}\n \n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
}


def one(text, format=None):
    (sentence,) = read_string(text, format, on_notice=quiet)
    return sentence


def with_errors(text, format=None):
    errors = []
    found = list(read_bytes(text.encode(), "a.txt", format, on_invalid=errors.append, on_notice=quiet))
    return found, errors


def pair(notes=BRAT, text=BRAT_TEXT, save=str.encode, **options):
    return list(read_uploads([("a.ann", save(notes)), ("a.txt", save(text))], **options))


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_and_read(format):
    found = list(read_string(SAMPLES[format], on_notice=quiet))
    assert found == list(read_string(SAMPLES[format], format, on_notice=quiet))
    assert [sentence.words for sentence in found] == WORDS
    assert [s.np_spans for s in found] == [NPS[0] - {(2, 6)} if format == "iob2" else NPS[0], NPS[1]]
    known = {"brackets": "nps", "jsonl": "nps", "iob2": "minimal"}.get(format, "tree")
    assert {sentence.known for sentence in found} == {known}
    assert found[0].nouns == ((0, 5) if known == "nps" else (0, 3, 5))


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("format", SAMPLES)
def test_files_as_people_save_them(format, way):
    clean = list(read_bytes(SAMPLES[format].encode(), "a.txt", on_notice=quiet))
    assert list(read_bytes(SAVED[way](SAMPLES[format]), "a.TXT", on_notice=quiet)) == clean


@pytest.mark.parametrize("way", list(SAVED)[:7])
def test_brat_as_people_save_it(way):
    assert pair(save=SAVED[way]) == pair()


@pytest.mark.parametrize(
    "text",
    ["é", "Ã©", "ÿ ¤¤¤ \x7f\x1b ÐÐ", "a\u200b\xad\x0c 🦊", "中文 ไทย", "“”", "±¶§", "(NN \xad)", "\u200b"],
)
def test_utf8_is_never_misread(text):
    for repeats in (1, 3000):
        assert decode((text * repeats).encode()) == text * repeats


@pytest.mark.parametrize(
    "data",
    ["a\ncafé ".encode() + "café".encode("cp1252"), "a\nсобака".encode("cp1251")],
    ids=["mixed", "Cyrillic"],
)
def test_other_encodings_are_refused(data):
    with pytest.raises(InputError, match=r"line 2: .* Save the file as UTF-8"):
        decode(data, "a.txt")


def test_a_late_accent_decides_the_encoding():
    text = "the old barn\n" * 50_000 + "café “på” ön"
    assert decode(text.encode("cp1252")) == decode(text.encode()) == text


@pytest.mark.parametrize("root", ["", "ROOT", "TOP"])
def test_a_root_may_be_unlabelled_and_branch(root):
    sentence = one(f"({root} (NP (DT a) (NN fox)) (. .) )")
    assert (sentence.words, sentence.np_spans) == (("a", "fox", "."), {(0, 2)})


@pytest.mark.parametrize("subject", ["(NP-SBJ (-NONE- *))", "(NP-SBJ -NONE- *-1)", "(CODE <TURN>)"])
def test_traces_and_markup_are_not_words(subject):
    sentence = one(f"(S {subject} (VP (VB Feed) (NP-1 (PRP them))))")
    assert (sentence.words, sentence.nouns, sentence.multiword_nps) == (("Feed", "them"), (1,), set())


def test_penn_oddities():
    sentence = one("( (NP (CODE <bracket>) ( (CD 5\u200amg)) (-RRB- -RRB-)))\n( (CODE <P>))")
    assert sentence.words == ("[", "5\u200amg", ")")
    assert [phrase.label for phrase in sentence.phrases] == ["NP"]
    assert one("(S (NP the dog) (VP barked))").multiword_nps == {(0, 2)}
    assert len(list(read_string(GOOD.strip() * 3))) == 3


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("(NP (NN ice) (HYPH ) (NN cap))", "(HYPH )” is empty"),
        ("(S (NP (NN ice) (VP (VBD fell)))", "lacks 1 closing bracket"),
        ("(S (NP (NN ice))) (VP (VBD fell)))", "1 closing bracket “)” too many"),
        ("(S (NP (DT the) ice (NN cap)))", "has no brackets of its own"),
        ("Chapter two", "stands outside any tree"),
    ],
)
def test_a_bad_tree_is_named_and_spoils_no_other(bad, cause):
    text = f"{GOOD}{bad}\n{GOOD}{GOOD}"
    found, (error,) = with_errors(text)
    assert [sentence.id for sentence in found] == ["1", "3", "4"]
    assert str(error).startswith("a.txt, line 2: ") and cause in str(error)
    with pytest.raises(InputError, match="line 2"):
        list(read_string(text))


@pytest.mark.parametrize(
    "typed",
    [
        "[S [NP the dog] [VP barked]]",
        "[S[NP[Det the][N dog]][VP[V barked]]]",
        "[ S [ NP the dog ] [ VP barked ] ]",
        "[.S [.NP the dog ] [.VP barked ] ]",
        "[_S [_{NP} the dog] [_VP barked]]",
        "[[the dog]NP [barked]_VP]S",
        "[s [np the dog] [vp barked]]",
        "(1) a. [S [NP_i the dog] [VP barked]]",
        "[S\n  [NP-SBJ the\u00a0dog]\n  [VP barked]\n]",
        "[TP [NP1 [D the] [N' [N dog]]] [T' barked]]",
    ],
)
def test_square_brackets_as_linguists_type_them(typed):
    sentence = one(typed)
    assert (sentence.words, sentence.multiword_nps) == (("the", "dog", "barked"), {(0, 2)})
    assert sentence.known == "tree"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("[S [The dog] barked]", "“[The” does not start with a label"),
        ("[S [[NP dogs] and [NP cats]] play]", "no label"),
        ("[S [NP the dog barked]", "lacks 1 closing"),
        ("[S [NP] barked]", "empty"),
        ("[NP the dog barked", "lacks 1 closing"),
    ],
)
def test_bad_square_brackets(bad, cause):
    found, (error,) = with_errors(f"[NP a] b\n{bad}\n[NP c] d\ne [NP f]\n")
    assert (len(found), error.line) == (3, 2) and cause in error.problem


@pytest.mark.parametrize(
    "text",
    [
        "The dog barked.",
        "(1) The dog (a pug) barked.",
        "(See above) it barked [sic], as in [12].",
        "[Laughter] So I",
        "Plan B",
        "[1, 2]",
        '{"name": "other"}',
        "[A] first\n[B] second",
    ],
)
def test_plain_text_is_not_a_corpus(text):
    with pytest.raises(NotACorpus):
        list(read_string(text))


@pytest.mark.parametrize("text", ["", " \n\t\n"])
def test_nothing_is_an_empty_corpus(text):
    assert list(read_string(text)) == []


def test_conll2012_has_documents_and_faults():
    first, _ = read_string(CONLL2012)
    assert (first.document, first.genre, first.tags[0]) == ("nw/trip/00/trip_0001", "nw", "NNP")
    for old, new, cause in [
        ("*))))", "*)))", "lacks"),
        ("took", "[WORD]", "skeleton"),
        ("(PP*", "(PP", "Line 6"),
    ]:
        found, (error,) = with_errors(CONLL2012.replace(old, new))
        assert (len(found), error.line) == (1, 2) and cause in error.problem
    assert one("d 0 0 um XX (TOP* -\nd 0 1 so XX *) -\n").known == "nothing"


def test_ontonotes_says_what_it_lacks():
    notices = []
    first, second = read_string(ONTONOTES, on_notice=notices.append)
    assert "many nested NPs are missing" in notices[0]
    assert (first.document, second.document, first.text_of((2, 4))) == ("TRAINING", "TESTING", "the bus")
    assert one(json.dumps(ITEMS[:1])).np_spans == NPS[0]
    _, (error,) = with_errors(json.dumps([ITEMS[0] | {"text": "Mr " + ITEMS[0]["text"]}]))
    assert "Was the text edited?" in error.problem
    bad = json.dumps(ITEMS[1] | {"syntax": {"NP": [[0, 50]]}})
    found, (error,) = with_errors(f"[\n{json.dumps(ITEMS[0])},\n{bad}]")
    assert (len(found), error.line) == (1, 3) and "[0, 50]" in error.problem


@pytest.mark.parametrize(
    "rows",
    [
        "# # B-NP|5 CD I-NP|it PRP B-NP",
        "# B-NP|5 I-NP|it B-NP",
        "# # I-NP|5 CD I-NP|it PRP B-NP",
        "# # B-NP|5 CD L-NP|it PRP U-NP",
        "-DOCSTART- -X- O O||# # B-NP O|5 CD I-NP B-MISC|it PRP B-NP O",
        "1\t#\tB|2\t5\tI|3\tit\tB",
    ],
)
def test_kinds_of_chunk_file(rows):
    sentence = one(rows.replace("|", "\n"))
    assert (sentence.words, sentence.np_spans) == (("#", "5", "it"), {(0, 2), (2, 3)})


@pytest.mark.parametrize("row", ["bus NN", "bus I-NP", "bus NN NP"])
def test_a_bad_chunk_row(row):
    found, (error,) = with_errors(IOB2.replace("bus NN I-NP", row))
    assert (len(found), error.line) == (1, 1) and "Line 4" in error.problem


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('"words": "owls"', "“words”"),
        ('"text": "owls"', "no “words”"),
        ('"words": ["a"], "phrases": [{"start": 0, "end": 2, "label": "NP"}]', "within 1 words"),
        ('"words": ["a"], "phrases": [{"start": 0, "end": true, "label": "NP"}]', "phrases.0.end"),
        ('"words": ["a"], "heads": [4]', "head"),
        ('"words": ["a"], "known": "all"', "known"),
        ('"words": ["\\ud800"]', "JSON"),
        ('"words": [', "JSON"),
    ],
)
def test_a_bad_record(record, cause):
    found, (error,) = with_errors(f"{JSONL}{{{record}}}\n{JSONL}")
    assert (len(found), error.line) == (4, 3) and cause in error.problem


def test_records_may_be_indented_or_in_a_list():
    records = [json.loads(line) for line in JSONL.splitlines()]
    for text in (json.dumps(records), "\n".join(json.dumps(record, indent=2) for record in records)):
        assert list(read_string(text)) == list(read_string(JSONL))


def test_a_label_typed_in_lower_case_is_still_an_np():
    assert list(read_string(JSONL.replace('"NP"', '"np "'))) == list(read_string(JSONL))


def test_steps_that_no_longer_build_the_phrases_are_left_out():
    record = {"words": ["a", "b"], "phrases": [], "steps": [{"segments": [[0, 1], [1, 2]], "pipes": ["NP"]}]}
    notices = []
    (sentence,) = read_string(json.dumps(record), on_notice=notices.append)
    assert sentence.steps == () and "steps of 1 sentence" in notices[0]


def test_brat():
    found = pair()
    assert [(s.words, s.np_spans, s.known) for s in found] == [(WORDS[i], NPS[i], "nps") for i in (0, 1)]
    assert found[1].start == 27


def test_brat_nps_overrule_the_sentence_splitter():
    first, second = pair("T1\tNP 4 12;13 18\tthe Yah! store\n", "See the Yah!\nstore. It shut.")
    assert (first.text_of(*first.np_spans), second.text) == ("the Yah!\nstore", "It shut.")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tNP 11 18\tthe bus", "the text has “he bus ”"),
        ("T9\tNP 10 13;21 25\tthe York", "discontinuous"),
        ("T9\tNP 5 13\ttook the", "cross"),
    ],
)
def test_a_bad_entity_costs_its_sentence(line, cause):
    errors = []
    (kept,) = pair(BRAT + line, on_invalid=errors.append)
    assert kept.words == WORDS[1] and errors[0].file == "a.ann" and cause in errors[0].problem


def test_brat_needs_its_text():
    with pytest.raises(InputError, match="need their text"):
        list(read_bytes(BRAT.encode(), "a.ann"))
