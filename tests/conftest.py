import hashlib
import io
import os
import shutil
import string
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import nestnp
from nestnp.core.formats import read_corpus

TINY = Path(__file__).parent / "data" / "tiny.mrg"
TRAINING_CODE = [
    "models/networks.py",
    "models/weights.py",
    "training/loop.py",
    "training/losses.py",
    "training/save.py",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads would wait on each other beside another worker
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
def kept(pytestconfig):
    """Builds a folder once for all workers, and again only when the code that trains has changed."""
    root = pytestconfig.rootpath
    sources = [Path(__file__), TINY, *(root / name for name in TRAINING_CODE)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]

    def kept(name, build):
        folder = root / ".pytest_cache" / "models" / digest / name
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.with_suffix(".done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                build(folder)
                folder.with_suffix(".done").touch()
        return folder

    return kept


@pytest.fixture(scope="session")
def tiny_encoder(kept, tiny_trees):
    """A small, randomly initialised BERT that reads 64 subwords at once."""
    return kept("encoder", lambda folder: make_encoder(folder, tiny_trees))


def make_encoder(folder, trees):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_letters + string.digits
    words = sorted({word for sentence in trees for word in sentence.words})
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = dict.fromkeys([*special, *letters, *string.punctuation, *(f"##{c}" for c in letters), *words])
    vocabulary = {token: index for index, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 96}
    config = BertConfig(vocab_size=len(tokens), max_position_embeddings=66, initializer_range=0.1, **shape)
    BertModel(config).save_pretrained(folder)


def train_tiny(folder, trees, encoder, **chosen):
    from nestnp.training.settings import choose_settings
    from nestnp.training.train import train

    common = {"base": str(encoder), "width": 32, "augment": False, "head_learning_rate": 8e-3}
    train(trees, folder, choose_settings(**common, **chosen), device="cpu", data=["tiny"])


@pytest.fixture(scope="session")
def tiny_fast(kept, tiny_trees, tiny_encoder):
    """The folder of a `fast` model that knows the tiny trees by heart. Copy it before changing it."""
    chosen = {"lora_rank": 4, "epochs": 70, "learning_rate": 4e-3}
    return kept("tiny-fast", lambda folder: train_tiny(folder, tiny_trees, tiny_encoder, **chosen))


@pytest.fixture(scope="session")
def tiny_paper(kept, tiny_trees, tiny_encoder):
    chosen = {"engine": "paper", "lora_rank": 0, "epochs": 45, "learning_rate": 4e-3, "steps_per_sentence": 9}
    return kept("tiny-paper", lambda folder: train_tiny(folder, tiny_trees, tiny_encoder, **chosen))


@pytest.fixture(scope="session")
def en():
    return nestnp.load("en", "cpu")
