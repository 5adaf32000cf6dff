import io
import os
import string
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import nestnp
from nestnp.core.formats import read_corpus

TINY = Path(__file__).parent / "data" / "tiny.mrg"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Converted models are kept between runs, but away from the user's own.
    os.environ["NESTNP_CACHE"] = str(config.rootpath / ".pytest_cache" / "nestnp")


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NESTNP_HOME", str(tmp_path_factory.mktemp("home")))


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capfd):
    """Runs the `nestnp` command in this process."""
    from nestnp.cli.main import main

    def run(*arguments, input=b""):
        monkeypatch.setattr(sys, "argv", ["nestnp", *map(str, arguments)])
        data = input.encode() if isinstance(input, str) else input
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "utf-8"))
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capfd.readouterr()
        code = stopped.value.code
        return Result(1, out, f"{err}{code}\n") if isinstance(code, str) else Result(code or 0, out, err)

    return run


@pytest.fixture(scope="session")
def tiny_path():
    return TINY


@pytest.fixture(scope="session")
def tiny_trees():
    return list(read_corpus(TINY))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, tiny_trees):
    """A small, randomly initialised BERT that reads 64 subwords at once."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_letters + string.digits
    words = sorted({word for sentence in tiny_trees for word in sentence.words})
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = dict.fromkeys([*special, *letters, *string.punctuation, *(f"##{c}" for c in letters), *words])
    vocabulary = {token: index for index, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 96}
    BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=66, **shape)).save_pretrained(folder)
    return folder


def train_tiny(folder, trees, encoder, **chosen):
    from nestnp.training.settings import choose_settings
    from nestnp.training.train import train

    common = {"base": str(encoder), "width": 32, "augment": False, "head_learning_rate": 5e-3}
    train(trees, folder, choose_settings(**common, **chosen), device="cpu", data=["tiny"])
    return folder


@pytest.fixture(scope="session")
def tiny_fast(tmp_path_factory, tiny_trees, tiny_encoder):
    folder = tmp_path_factory.mktemp("models") / "tiny-fast"
    return train_tiny(folder, tiny_trees, tiny_encoder, lora_rank=4, epochs=50, learning_rate=3e-3)


@pytest.fixture(scope="session")
def tiny_paper(tmp_path_factory, tiny_trees, tiny_encoder):
    folder = tmp_path_factory.mktemp("models") / "tiny-paper"
    chosen = {"engine": "paper", "lora_rank": 0, "epochs": 25, "learning_rate": 4e-3, "steps_per_sentence": 9}
    return train_tiny(folder, tiny_trees, tiny_encoder, **chosen)


@pytest.fixture(scope="session")
def en():
    return nestnp.load("en", "cpu")
