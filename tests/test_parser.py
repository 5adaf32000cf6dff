import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import sentences

import nestnp
from nestnp import Constraints, NestnpError, Sentence
from nestnp.models.parser import Parser
from nestnp.models.registry import get_model

ODD_WORDS = st.sampled_from(
    ["the", "fox", "|", "[SEP]", "<s>", "\u00ad", "\u200b", "🦊", "(", ")", "x" * 300]
)


@pytest.fixture(scope="module", params=["tiny_fast", "tiny_paper"])
def parser(request):
    return nestnp.load(request.getfixturevalue(request.param), "cpu")


def check_steps(sentence):
    """The steps start from the words, follow on from each other and build exactly the phrases."""
    assert dict(merge for step in sentence.steps for merge in step.merges()) == sentence.merges
    if len(sentence.words) > 1:
        assert len(sentence.steps[0].pipes) == len(sentence.words) - 1
        assert (0, len(sentence.words)) in sentence.merges
    for step in sentence.steps:
        assert [sum(row) for row in step.probabilities] == pytest.approx([1] * len(step.pipes))


def test_a_trained_model_knows_its_trees(parser, tiny_trees):
    right = [
        gold.multiword_nps == got.multiword_nps
        for gold, got in zip(tiny_trees, parser.stream(tiny_trees), strict=True)
    ]
    assert sum(right) >= len(right) - 3


@settings(max_examples=25)
@given(st.lists(ODD_WORDS, min_size=1, max_size=15))
def test_any_words_come_back_in_one_tree(parser, words):
    (sentence,) = parser.parse(" ".join(words), "tokens")
    assert list(sentence.words) == words
    check_steps(sentence)


def test_typed_special_tokens_are_ordinary_words(parser):
    subwords = parser.runtime.subwords
    (row,) = subwords.pack([["the", "[SEP]", "[CLS]", "[PAD]", "tag"]]).ids.tolist()
    assert (row.count(row[0]), row.count(row[-1]), row.count(0)) == (1, 1, 0)


def test_nothing_is_cut_off_at_the_encoders_length(parser):
    (sentence,) = parser.parse("the cat and " * 200 + "the dog")
    assert len(sentence.words) == 602
    check_steps(sentence)


@pytest.mark.parametrize(("typed", "lengths"), [("", []), ("  ", []), ("Hello", [1]), ("...", [1])])
def test_next_to_nothing_is_no_error(parser, typed, lengths):
    assert [len(sentence.words) for sentence in parser.parse(typed)] == lengths


def test_a_sentence_gets_the_same_tree_alone_as_among_others(parser, tiny_trees):
    mixed = [Sentence(gold.words[::-1]) for gold in tiny_trees]
    assert list(parser.stream(mixed)) == [parser.reparse(sentence) for sentence in mixed]


def test_stream_reads_only_a_little_ahead(parser):
    source = iter([Sentence(("the", "fox"))] * 1000)
    next(parser.stream(source))
    assert len(list(source)) > 900


@settings(max_examples=20)
@given(sentences(max_words=8))
def test_reparse_builds_exactly_the_required_nps(parser, gold):
    sentence = parser.reparse(gold, Constraints(np=gold.np_spans, only_these_nps=True))
    assert sentence.np_spans == gold.np_spans
    check_steps(sentence)


def test_what_if_keeps_the_earlier_steps(parser):
    (first,) = parser.parse("the key saw Ben with a river of owls and the barn of tea")
    for number, step in enumerate(first.steps):
        tag = "NP" if step.pipes[0] == "D" else "D"
        changed = parser.reparse(first, Constraints(pipes={(number, step.segments[1][0]): tag}))
        assert changed.steps[:number] == first.steps[:number]
        assert changed.steps[number].pipes[0] == tag


def test_readings_differ_and_start_with_the_parse(parser):
    (first,) = parser.parse("We saw the key to a book about the door with tea")
    constraints = Constraints(np={(2, 4)})
    readings = parser.readings(first, constraints, count=3)
    assert readings[0] == parser.reparse(first, constraints)
    assert len({reading.multiword_nps for reading in readings}) == len(readings) == 3
    assert all((2, 4) in reading.np_spans for reading in readings)


def test_reparsing_does_not_run_the_encoder_again(tiny_fast, tiny_trees, monkeypatch):
    parser, parts = nestnp.load(tiny_fast, "cpu"), []
    run = parser.runtime.run
    monkeypatch.setattr(parser.runtime, "run", lambda part, *inputs: parts.append(part) or run(part, *inputs))
    parser.reparse(tiny_trees[0])
    parser.reparse(tiny_trees[0], Constraints(np={(3, 6)}))
    parser.readings(tiny_trees[0])
    assert parts.count("words") == 1


def test_fast_predicts_categories_and_parts_of_speech(tiny_fast, tiny_trees):
    sentence = nestnp.load(tiny_fast, "cpu").reparse(Sentence(tiny_trees[3].words))
    assert sentence.tags == tiny_trees[3].tags
    assert [phrase[:3] for phrase in sentence.phrases] == [phrase[:3] for phrase in tiny_trees[3].phrases]


def test_paper_shows_what_bert_read(tiny_paper):
    parser = nestnp.load(tiny_paper, "cpu")
    (sentence,) = parser.parse("the | key")
    assert parser.read_at(sentence, sentence.steps[0]) == "the | ¦ | key"


def test_the_parse_owes_nothing_to_the_gold_tree(parser, tiny_trees):
    gold = tiny_trees[5]
    bare = replace(gold, phrases=(), nouns=(), tags=(), source=None)
    assert parser.reparse(gold) == parser.reparse(bare)


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
@pytest.mark.parametrize("model", ["tiny_fast", "tiny_paper"])
def test_torch_in_batches_agrees_with_the_converted_model(request, model, device, tiny_trees):
    from nestnp.models.torch_runtime import TorchRuntime, pick_device

    info = get_model(request.getfixturevalue(model))
    try:
        runtime = TorchRuntime.load(info, pick_device(device))
    except NestnpError:
        pytest.skip(f"There is no {device} device.")
    batched = Parser(runtime, info.config, info.name).stream(tiny_trees)
    pairs = zip(batched, nestnp.load(info.path, "cpu").stream(tiny_trees), strict=True)
    assert sum(one.merges != other.merges for one, other in pairs) <= 1


def test_parse_command_streams_jsonl_with_steps(run, tiny_fast):
    result = run(
        "parse",
        "-m",
        tiny_fast,
        "--input",
        "lines",
        "-f",
        "jsonl",
        "--steps",
        input="Owls hunt.\n\nMice hide.",
    )
    records = [json.loads(line) for line in result.out.splitlines()]
    assert [record["id"] for record in records] == ["1", "3"]
    assert set(records[0]["steps"][0]) >= {"segments", "pipes", "probabilities", "forced"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_parse_command_reads_files_as_people_save_them(run, tiny_fast, tmp_path, encoding):
    (tmp_path / "a.TXT").write_bytes(
        "The old fox slept.\r\nShe painted the café’s red barn.".encode(encoding)
    )
    result = run("parse", tmp_path / "a.TXT", "-m", tiny_fast, "-f", "jsonl")
    words = [json.loads(line)["words"] for line in result.out.splitlines()]
    assert [" ".join(each) for each in words] == ["The old fox slept .", "She painted the café ’s red barn ."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "nope"], "no model “nope”"),
        (["--device", "tpu"], "no device “tpu”"),
        (["absent.txt"], "absent.txt"),
    ],
)
def test_parse_command_explains_what_is_wrong(run, tiny_fast, arguments, message):
    result = run("parse", "-m", tiny_fast, *arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_a_newer_format_is_refused(tiny_fast, tmp_path):
    settings = shutil.copytree(tiny_fast, tmp_path / "model") / "nestnp.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format": 99}))
    with pytest.raises(NestnpError, match="newer nestnp"):
        nestnp.load(settings.parent)


def test_spacy_component_puts_nested_nps_in_spans(tiny_fast):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("nestnp", config={"model": str(tiny_fast)})
    empty, doc = nlp.pipe(["", "The old fox slept.\n\nThe roof of  the barn leaked."])
    assert [span.text for span in doc.spans["nps"]] == [
        "The old fox",
        "The roof of  the barn",
        "The roof",
        "the barn",
    ]
    assert doc.spans["nps"].attrs["depths"] == [1, 1, 2, 2]
    assert not empty.spans["nps"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["the", "old", "fox", "of", "barn"]), min_size=3, max_size=8), st.data())
def test_no_reading_has_an_np_with_one_parenthesis(parser, words, data):
    left, right = sorted(data.draw(st.tuples(*[st.integers(0, len(words))] * 2)))
    words = (*words[:left], "(", *words[left:right], ")", *words[right:])
    for reading in parser.readings(Sentence(words), count=2):
        assert all(("(" in np.text) == (")" in np.text) for np in reading.noun_phrases)
