import errno
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file
from strategies import sentences

from nestnp import NestnpError, Phrase, Sentence, load
from nestnp.core.formats import read_string
from nestnp.core.metrics import Score
from nestnp.models.config import ModelConfig
from nestnp.training import loop
from nestnp.training.augment import augment, join_hyphens
from nestnp.training.partial import complete
from nestnp.training.progress import read_events
from nestnp.training.settings import choose_settings
from nestnp.training.split import split_corpus
from nestnp.training.train import train


@pytest.fixture
def quick(tiny_encoder):
    return choose_settings(base=str(tiny_encoder), width=16, lora_rank=2, epochs=3)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_full_disk_loses_nothing_and_the_run_resumes_to_the_same_weights(
    quick, tiny_trees, tmp_path, monkeypatch
):
    train(tiny_trees, tmp_path / "whole", quick, dev=tiny_trees[:2], device="cpu")
    write, written = Path.write_bytes, []

    def fill_up(path, data):
        written.append(path)
        write(path, data[:100] if len(written) == 5 else data)
        if len(written) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", -1)
        patch.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(OSError, match="No space"):
            train(tiny_trees, tmp_path / "cut", quick, dev=tiny_trees[:2], device="cpu")
    with pytest.raises(NestnpError, match="--resume"):
        train(tiny_trees, tmp_path / "cut", quick, dev=tiny_trees[:2], device="cpu")
    with pytest.raises(NestnpError, match="other data or settings"):
        train(tiny_trees[:9], tmp_path / "cut", quick, dev=tiny_trees[:2], device="cpu", resume=True)
    train(tiny_trees, tmp_path / "cut", quick, dev=tiny_trees[:2], device="cpu", resume=True)
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")
    assert [event.epoch for event in read_events(tmp_path / "cut") if event.dev] == [1, 2, 3]


KILLER = """
import os, random, signal, sys, time
from pathlib import Path
import torch
torch.set_num_threads(1)
from nestnp.training import checkpoint, optimizer, settings

folder, random = Path(sys.argv[1]), random.Random(0)
weights = {"tag.weight": torch.zeros(200_000)}
chosen = optimizer.Optimizer(weights, settings.Settings())
for _ in range(100):
    receiver, sender = os.pipe()
    if not (child := os.fork()):
        position = checkpoint.load_checkpoint(folder, "run", weights, chosen)
        while True:
            position.updates += 1
            weights["tag.weight"].fill_(position.updates)
            checkpoint.save_checkpoint(folder, "run", position, weights, chosen)
            os.write(sender, b"%d " % position.updates)
    os.close(sender)
    told = os.read(receiver, 64)
    time.sleep(random.random() / 100)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(receiver, "rb") as rest:
        acknowledged = int((told + rest.read()).split()[-1])
    position = checkpoint.load_checkpoint(folder, "run", weights, chosen)
    assert position.updates >= acknowledged and (weights["tag.weight"] == position.updates).all()
print(position.updates)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
def test_a_checkpoint_survives_100_kills(tmp_path):
    done = subprocess.run([sys.executable, "-c", KILLER, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= 100


def test_two_processes_share_one_run(tiny_path, tiny_encoder, tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launcher += ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]
    command = [
        "train",
        tiny_path,
        "--base",
        tiny_encoder,
        "--epochs",
        "2",
        "--device",
        "cpu",
        "-o",
        tmp_path / "m",
    ]
    done = subprocess.run([*launcher, "-m", "nestnp", *command], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (
        done.stderr.count("Training on 18 sentences, in 2 processes.")
        == done.stderr.count("Saved the model")
        == 1
    )
    assert [event.epoch for event in read_events(tmp_path / "m")][-1] == 2


def test_the_command_fine_tunes_a_model_and_never_overwrites_one(run, tiny_fast, tmp_path):
    (tmp_path / "new.mrg").write_text("(S (NP (DT The) (NN fox)) (NEW (XYZ ran) (RB off)))\n")
    command = ["train", tmp_path / "new.mrg", "--base", tiny_fast, "--epochs", 1, "-o", tmp_path / "m"]
    assert run(*command).code == 0
    old, new = ModelConfig.read(tiny_fast), ModelConfig.read(tmp_path / "m")
    assert (new.tags, new.categories) == (
        (*old.tags, "XYZ", *new.tags[len(old.tags) + 1 :]),
        (*old.categories, ("NEW",)),
    )
    assert (new.card.base, new.card.data) == ("tiny-fast", ("new.mrg",))
    before = weights(tmp_path / "m")
    assert "never overwritten" in run(*command, "--resume").err
    assert weights(tmp_path / "m") == before


def test_the_paper_preset_has_the_papers_settings_and_stops_with_a_forest(tiny_encoder, tiny_trees, tmp_path):
    paper = choose_settings("paper")
    assert paper.base.endswith("bert-base-cased")
    assert (paper.lora_rank, paper.batch_examples, paper.learning_rate, paper.order) == (
        0,
        128,
        1e-5,
        "shortest",
    )
    train(
        tiny_trees, tmp_path / "m", choose_settings("paper", base=str(tiny_encoder), epochs=1), device="cpu"
    )
    assert json.loads((tmp_path / "m" / "nestnp.json").read_text())["force"] is False


def test_pickled_weights_are_never_loaded(tiny_encoder, tiny_trees, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (encoder / "model.safetensors").rename(encoder / "pytorch_model.bin")
    with pytest.raises(NestnpError, match="safetensors"):
        train(tiny_trees, tmp_path / "m", choose_settings(base=str(encoder)), device="cpu")


def test_np_only_gold_is_trained_on_as_the_models_parse_around_it(tiny_fast, tiny_trees):
    gold = tiny_trees[3]
    nps = replace(gold, phrases=tuple(p for p in gold.phrases if p.label == "NP"), known="nps")
    minimal = replace(gold, phrases=(Phrase(0, 2, "NP"), Phrase(3, 5, "NP")), known="minimal")
    assert [s.merges for s in complete([nps, minimal], load(tiny_fast, "cpu"))] == [gold.merges] * 2


@given(st.integers(30, 200), st.integers(1, 12), st.integers(0, 99))
def test_a_split_keeps_documents_whole_and_dev_out_of_training(count, documents, seed):
    corpus = [Sentence((str(number % 150),), document=str(number % documents)) for number in range(count)]
    split = split_corpus(corpus, seed=seed)
    assert split.dev
    assert len(split.train) + len(split.dev) + len(split.removed) == count
    assert not {s.words for s in split.train} & {s.words for s in split.dev}
    assert ("by document" in split.note) == (documents >= 5)
    assert documents < 5 or not {s.document for s in split.train} & {s.document for s in split.dev}


def test_hyphens_are_joined_without_changing_the_nps():
    (sentence,) = read_string("(NP (DT a) (ADJP (RB well) (HYPH -) (VBN fed)) (NN goose))")
    joined = join_hyphens(sentence)
    assert (joined.words, joined.merges, joined.nouns) == (("a", "well-fed", "goose"), {(0, 3): "NP"}, (2,))


@given(sentences(st.sampled_from(["Fox", "-", "-", "red", "."])), st.integers(0, 99))
def test_augmenting_keeps_the_letters(sentence, seed):
    sentence = replace(sentence, tags=tuple("HYPH" if word == "-" else "NN" for word in sentence.words))
    letters = ["".join(s.words).lower().rstrip(".") for s in (sentence, augment(sentence, Random(seed)))]
    assert letters[0] == letters[1]


def test_model_output_that_no_one_accepted_is_not_trained_on(quick, tiny_trees, tmp_path):
    with pytest.raises(NestnpError, match="no annotated sentence"):
        train([replace(tree, model="en") for tree in tiny_trees], tmp_path / "m", quick, device="cpu")


@pytest.mark.parametrize(("last", "marks"), [(89.0, [True, True]), (50.0, [True, False])])
def test_an_earlier_epoch_is_kept_only_if_it_is_clearly_better(
    quick, tiny_trees, tmp_path, monkeypatch, last, marks
):
    scores = iter([90.0, last])
    monkeypatch.setattr(loop, "evaluate", lambda gold, predicted: {"multiword": Score(0, 0, next(scores))})
    train(
        tiny_trees, tmp_path / "m", quick.model_copy(update={"epochs": 2}), dev=tiny_trees[:5], device="cpu"
    )
    assert [event.kept for event in read_events(tmp_path / "m") if event.dev] == marks
    assert ModelConfig.read(tmp_path / "m").card.scores == {"multiword": last if marks[1] else 90}


def test_the_result_keeps_its_share_of_the_base(tiny_fast, tiny_trees, tmp_path):
    for share in (0, 0.5):
        settings = choose_settings(base=str(tiny_fast), epochs=1, learning_rate=0.1, keep_base=share)
        train(tiny_trees[3:], tmp_path / str(share), settings, dev=tiny_trees[:3], device="cpu")
    folders = (tiny_fast, tmp_path / "0", tmp_path / "0.5")
    base, tuned, blend = (load_file(folder / "weights.safetensors") for folder in folders)
    assert max(abs(tuned[name] - base[name]).max() for name in base) > 0.05
    assert max(abs((tuned[name] + base[name]) / 2 - blend[name]).max() for name in base) < 0.01
