import json
from dataclasses import replace

import pytest

from nestnp.core.formats import read_corpus, save
from nestnp.core.metrics import METRICS

GOLD = "(S (VP (VB see) (NP (NP (DT the) (NN man)) (PP (IN with) (NP (DT a) (NN hat))))))\n"
PREDICTED = "(S (VP (VB see) (NP (DT the) (NN man)) (PP (IN with) (NP (DT a) (NN hat)))))\n"


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.mrg").write_text(GOLD)
    return tmp_path / "gold.mrg"


@pytest.fixture
def predicted(tmp_path):
    (tmp_path / "predicted.mrg").write_text(PREDICTED)
    return tmp_path / "predicted.mrg"


def test_json_has_the_five_metrics(run, gold, predicted):
    report = json.loads(run("evaluate", gold, "--predicted", predicted, "--json").out)
    assert list(report) == list(METRICS)
    assert report["multiword"] == pytest.approx({"precision": 100, "recall": 200 / 3, "f1": 80})


def test_the_table_with_details(run, gold, predicted):
    out = run("evaluate", gold, "--predicted", predicted, "--details").out
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert "multiword 100.00 66.67 80.00" in rows
    assert "PP attachment 20.00 1 1 0" in rows


def test_other_evalb_parameters(run, gold, predicted, tmp_path):
    (tmp_path / "my.prm").write_text("DELETE_LABEL NP\n")
    result = run("evaluate", gold, "--predicted", predicted, "--parameters", tmp_path / "my.prm", "--json")
    assert json.loads(result.out)["brackets"]["f1"] == 100


def test_a_model_scores_as_its_own_output_does(run, gold, predicted, tiny_fast):
    words = b"see the man with a hat"
    predicted.write_text(
        run("parse", "--model", tiny_fast, "--input", "tokens", "-f", "jsonl", input=words).out
    )
    from_model = json.loads(run("evaluate", gold, "--model", tiny_fast, "--json").out)
    assert from_model == json.loads(run("evaluate", gold, "--predicted", predicted, "--json").out)


def test_misaligned_files_give_a_message_and_no_score(run, gold, predicted):
    result = run("evaluate", gold, gold, "--predicted", predicted)
    assert result.code != 0
    assert "Sentence 2 is in the gold but not in the predictions" in result.err
    assert result.out == ""


def test_exactly_one_thing_is_scored(run, gold):
    for options in [(), ("--model", "en", "--predicted", gold)]:
        assert "either --model NAME or --predicted PATH" in run("evaluate", gold, *options).err


def test_a_models_unreviewed_output_is_never_gold(run, gold, predicted, tmp_path):
    (tree,) = read_corpus(predicted)
    save([replace(tree, model="en")], tmp_path / "parsed.jsonl", "jsonl")
    result = run("evaluate", tmp_path / "parsed.jsonl", "--predicted", predicted)
    assert (result.code, result.out) == (1, "")
    assert "nobody has accepted" in result.err
    both = ["--predicted", predicted] * 2
    result = run("evaluate", tmp_path / "parsed.jsonl", gold, *both, "--json")
    assert json.loads(result.out)["multiword"]["f1"] == 80
    assert "Left out 1 gold tree" in result.err


def test_a_baseline_adds_the_significance_test(run, gold, predicted):
    gold.write_text(GOLD * 12)
    predicted.write_text(PREDICTED * 12)
    command = ("evaluate", gold, "--predicted", gold, "--baseline", predicted)
    test = json.loads(run(*command, "--json").out)["baseline"]["multiword"]
    assert (test["gain"], test["significant"]) == (20, True)
    assert "Significant: multiword, sequence" in run(*command).out


def test_scoring_a_model_on_its_training_sentences_is_pointed_out(run, gold, tiny_path, tiny_fast):
    assert "was trained on 18 of the 19 sentences" in run("evaluate", tiny_path, gold, "-m", tiny_fast).err
    assert "trained on" not in run("evaluate", gold, "-m", tiny_fast).err
