import json
import shutil
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

from nestnp.core.chunks import chunks_of, iob2_tags
from nestnp.core.errors import NestnpError
from nestnp.core.formats import read_string
from nestnp.core.sentence import Phrase, Sentence
from nestnp.models.chunker.chunker import load_chunker
from nestnp.models.chunker.config import CONFIG, WEIGHTS, ChunkerSettings
from nestnp.models.chunker.features import OUTSIDE, UNKNOWN, Templates, Tokens, Vocabulary, word_form
from nestnp.models.chunker.registry import list_chunkers
from nestnp.models.chunker.storage import from_bytes, to_bytes
from nestnp.models.chunker.viterbi import Packed, viterbi
from nestnp.models.registry import list_models, models_folder
from nestnp.models.seen import digest, read_seen
from nestnp.training.chunker.perceptron import RESOLUTION, Perceptron
from nestnp.training.chunker.templates import induce_templates
from nestnp.training.chunker.train import fit, train_chunker

QUICK = ChunkerSettings(epochs=12)
FORMAT_1 = Path(__file__).parent / "data" / "chunker-1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_trees):
    path = tmp_path_factory.mktemp("chunkers") / "tiny"
    train_chunker(tiny_trees, path, QUICK, data=["tiny"])
    return path


@pytest.fixture(scope="module")
def english():
    return load_chunker()


def chunk_texts(sentence):
    return [f"{chunk.label} {sentence.text_of(chunk.span)}" for chunk in sentence.phrases]


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_what_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(1, 6, size=4)
    starts = lengths.cumsum() - lengths
    scores = random.normal(size=(lengths.sum(), 3)).astype(np.float32)
    transitions = random.normal(size=(4, 4)).astype(np.float32)
    transitions[0, 1] = -np.inf
    packed, found = Packed.of(starts, lengths), np.empty(len(scores), int)
    found[packed.tokens] = viterbi(scores[packed.tokens], packed.widths, transitions)
    for start, length in zip(starts, lengths, strict=True):
        totals = {
            path: scores[np.arange(start, start + length), path].sum()
            + sum(transitions[pair] for pair in pairwise((3, *path, 3)))
            for path in product(range(3), repeat=length)
        }
        assert tuple(found[start : start + length]) == max(totals, key=totals.get)


def test_the_perceptron_averages_loss_augmented_updates():
    """With one word to a sentence, the rule can be followed by hand."""
    tokens = Tokens.of([["a"], ["b"]])
    perceptron = Perceptron(
        tokens, ["X", "Y"], Templates([(("word", 0),)], Vocabulary.of(tokens, ["word"])), 300
    )
    perceptron._batches = lambda: [np.array([0]), np.array([1])]
    assert [perceptron.epoch(), perceptron.epoch()] == [1, 1]  # the margin is not reached yet
    # After the four updates, a's weight for X was 1, 1, 2, 2, and b's for Y was 0, 1, 1, 2.
    assert (perceptron.averaged().weights / RESOLUTION).tolist() == [[0, 0], [1.5, -1.5], [-1, 1]]
    assert perceptron.averaged().transitions[-1, 0] / RESOLUTION == 0.5


def test_templates_join_the_features_that_decide_the_tag_together():
    values = np.random.default_rng(0).integers(2, 5, size=(4, 3000))
    basics = [("word", offset) for offset in range(4)]
    templates = induce_templates(values, np.maximum(values[1], values[3]), basics, largest=2, count=1)
    assert templates == [*((basic,) for basic in basics), (basics[1], basics[3])]


def test_features_stop_at_the_ends_of_their_sentence():
    vocabulary = Vocabulary.of(Tokens.of([["a", "a", "b"]]), ["word"])
    values = vocabulary.read(Tokens.of([["A", "b"], ["new"]]), [("word", -1), ("word", 0), ("word", 3)])
    assert values.tolist() == [[OUTSIDE, 2, OUTSIDE], [2, 3, UNKNOWN], [OUTSIDE] * 3]
    forms = [word_form(word) for word in ("1.8", "år", "DU", "York", "'s")]
    assert forms == ["number", "lower", "upper", "capitalised", "other"]


def test_a_trained_chunker_knows_its_corpus_and_goes_beyond_it(folder, tiny_trees):
    chunker = load_chunker(folder)
    assert chunker.evaluate(tiny_trees, own_tags=True).overall.f1 > 95
    (sentence,) = chunker.parse("The old dog chased a fox.")
    assert chunk_texts(sentence) == ["NP The old dog", "VP chased", "NP a fox"]
    assert (sentence.model, sentence.known, sentence.nouns) == ("tiny", "minimal", (2, 5))
    assert read_seen(folder) == {digest(tree) for tree in tiny_trees}


def test_one_seed_gives_one_chunker_and_progress_is_reported(folder, tiny_trees, tmp_path):
    events = []
    again = train_chunker(tiny_trees, tmp_path, QUICK, on_progress=events.append)
    assert np.array_equal(again.chunks.weights, load_chunker(folder).chunks.weights)
    assert sorted({event.done for event in events}) == [event.done for event in events]
    assert (events[-1].done, events[-1].epoch) == (1, 12)


def test_dev_sentences_are_scored_and_never_trained_on(tiny_trees, tmp_path):
    chunker = train_chunker(tiny_trees, tmp_path, ChunkerSettings(epochs=3), dev=tiny_trees[:3])
    assert chunker.config.card.sentences == len(tiny_trees) - 3
    assert chunker.config.card.scores == {"chunks": chunker.evaluate(tiny_trees[:3]).overall.f1}


def test_a_corpus_with_no_parts_of_speech_or_one_word_trains(tiny_trees):
    bare = [Sentence(tree.words, chunks_of(tree), known="minimal") for tree in tiny_trees]
    chunker = fit(bare, ChunkerSettings())
    assert chunker.pos is None
    assert chunker.evaluate(bare).overall.f1 > 95
    one = Sentence(("Owls",), (Phrase(0, 1, "NP"),))
    assert iob2_tags(fit([one], QUICK).parse("Mice hide")[0]) == ["B-NP", "B-NP"]


def test_a_chunker_that_never_saw_a_short_chunk_still_tags_one_word():
    two = Sentence(("the", "fox"), (Phrase(0, 2, "NP"),))
    assert len(fit([two], QUICK).parse("fox")[0].words) == 1


def test_nothing_to_learn_is_refused(tmp_path):
    for sentence, message in [
        (Sentence(("a",), known="nothing"), "no annotated sentence"),
        (Sentence(("a",), known="minimal"), "no chunks"),
        (
            Sentence(("a",) * 60, tuple(Phrase(n, n + 1, f"T{n}") for n in range(60)), known="minimal"),
            "60 chunk types",
        ),
    ]:
        with pytest.raises(NestnpError, match=message):
            train_chunker([sentence], tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_pruned_weights_survive_storage(folder):
    pruned = load_chunker(folder).chunks.pruned(500)
    loaded = from_bytes(to_bytes({"chunks": pruned}))["chunks"]
    assert 0 < np.count_nonzero(loaded.weights) <= 500
    for part in ("keys", "weights", "transitions"):
        assert np.array_equal(getattr(loaded, part), getattr(pruned, part))


def test_the_first_format_still_opens():
    (sentence,) = load_chunker(FORMAT_1).parse("The old fox slept.")
    assert chunk_texts(sentence) == ["NP The old fox", "VP slept"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (WEIGHTS, b"", "damaged"),
        (WEIGHTS, (FORMAT_1 / WEIGHTS).read_bytes()[:2000], "damaged"),
        (WEIGHTS, b"version https://git-lfs", "damaged"),
        (CONFIG, b"{", "not a chunker's settings"),
        (CONFIG, b'{"format": 99}', "newer nestnp"),
    ],
    ids=["empty", "cut", "pointer", "not JSON", "newer"],
)
def test_a_damaged_chunker_says_so(tmp_path, name, content, message):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(NestnpError, match=f"{name}: .*{message}"):
        load_chunker(tmp_path)


def test_chunkers_are_listed_by_name_and_apart_from_parsers(folder):
    shutil.copytree(folder, models_folder() / "mine")
    assert [(info.name, info.bundled) for info in list_chunkers()] == [("en-chunker", True), ("mine", False)]
    assert not {"mine", "en-chunker"} & {model.name for model in list_models()}
    assert load_chunker("mine").version == load_chunker(folder).version
    with pytest.raises(NestnpError, match=r"no chunker “other”.*en-chunker, mine"):
        load_chunker("other")


def test_the_bundled_chunker_reads_raw_text(english):
    (sentence,) = english.parse("He reckons the deficit will narrow to 1.8 billion.")
    assert chunk_texts(sentence) == [
        "NP He",
        "VP reckons",
        "NP the deficit",
        "VP will narrow",
        "PP to",
        "NP 1.8 billion",
    ]
    assert sum(path.stat().st_size for path in list_chunkers()[0].path.iterdir()) < 3 * 2**20


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("The mayor of the city resigned", "THE MAYOR OF THE CITY RESIGNED"),
        ("The mayor of the city resigned", "the mayor of the city resigned"),
        ("She didn't see Dr. Lee's \"new\" lab.", "She didn’t see Dr. Lee’s “new” lab."),
    ],
)
def test_case_and_quotes_change_nothing(english, usual, other):
    assert english.parse(usual)[0].phrases == english.parse(other)[0].phrases != ()


def test_odd_and_long_input(english):
    assert english.parse(" ") == []
    assert english.parse("?!")[0].phrases == ()
    (long,) = english.parse("the cat and " * 200 + "the dog")
    assert chunk_texts(long)[-1] == "NP the dog"
    assert len(iob2_tags(english.parse("the \u00ad | \u200b 🦊", "tokens")[0])) == 5


def test_a_sentence_is_chunked_alike_alone_and_among_others(english, tiny_trees):
    assert list(english.stream(tiny_trees * 40))[-len(tiny_trees) :] == list(map(english.chunk, tiny_trees))


def test_given_parts_of_speech_are_used_only_if_the_chunker_knows_them(english):
    sentence = Sentence(("The", "door", "opened", "."), tags=("DT", "NNP", "VERB", "."))
    own = english.chunk(sentence, own_tags=True).tags
    assert own[1] != "NNP" and own[2] != "VERB"
    assert english.chunk(sentence).tags == ("DT", "NNP", own[2], ".")
    assert english.chunk(sentence, own_tags=True) == english.chunk(replace(sentence, tags=()))


def test_the_commands_train_tag_and_evaluate(run, tmp_path):
    gold, model = tmp_path / "gold.txt", tmp_path / "model"
    gold.write_text("Owls NNS B-NP\nhunt VBP B-VP\n. . O\n\nThe DT B-NP\nmice NNS I-NP\nhide VBP B-VP\n")
    assert "Learnt NP, VP from 2 sentences" in run("chunk", "train", gold, "--output", model).err
    scores = json.loads(run("chunk", "evaluate", gold, "--model", model, "--json").out)
    assert [scores[key] for key in ("precision", "recall", "f1", "gold")] == [100, 100, 100, 4]
    assert "all " in run("chunk", "evaluate", gold, "--model", model).out
    (sentence,) = read_string(run("chunk", "tag", "--model", model, input="The mice hunt.").out)
    assert iob2_tags(sentence) == ["B-NP", "I-NP", "B-VP", "O"]
    assert run("chunk", "tag", gold, "--model", model).out.split() == gold.read_text().split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--epochs", "0"], "epochs is wrong"), (["--set", "c=1"], "no setting “c”"), ([], "never overwritten")],
)
def test_a_bad_command_gives_one_message(run, tiny_path, folder, arguments, message):
    result = run("chunk", "train", tiny_path, "--output", folder, *arguments)
    assert result.code and message in result.err and len(result.err.splitlines()) == 1
