import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import nestnp
from nestnp import NestnpError
from nestnp.models.cache import entry_for, is_whole
from nestnp.models.registry import get_model

DATA = Path(__file__).parent / "data"


def test_a_model_of_format_1_opens(tiny_trees):
    parser = nestnp.load(DATA / "model-v1", "cpu")
    assert (parser.config.format, parser.config.card.sentences) == (1, 18)
    assert parser.reparse(tiny_trees[3]).merges == tiny_trees[3].merges


def test_a_damaged_conversion_is_rebuilt(tiny_fast, tmp_path, monkeypatch):
    before = nestnp.load(tiny_fast, "cpu").parse("The old fox slept.")
    kept = entry_for(get_model(tiny_fast))
    monkeypatch.setenv("NESTNP_CACHE", str(tmp_path))
    entry = shutil.copytree(kept, entry_for(get_model(tiny_fast)))
    assert is_whole(entry)
    (entry / "words.onnx").write_bytes(b"cut short")
    told = []
    assert (
        nestnp.load(tiny_fast, "cpu", lambda message, share: told.append(message)).parse("The old fox slept.")
        == before
    )
    assert "Preparing tiny-fast" in told[0]


def test_changed_weights_never_meet_an_old_conversion(tiny_fast, tmp_path):
    model = get_model(shutil.copytree(tiny_fast, tmp_path / "model"))
    before = entry_for(model)
    (model.path / "weights.safetensors").write_bytes(b"not weights")
    assert entry_for(model) != before
    with pytest.raises(NestnpError, match="weights are damaged"):
        nestnp.load(model.path, "cpu")


def offline(tmp_path, *arguments, **variables):
    """Runs a command whose hub is a port of our own that nothing listens on."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-m", "nestnp", *arguments]
        environment = os.environ | hub | variables
        return subprocess.run(
            command, input="the old barn", capture_output=True, text=True, env=environment, cwd=tmp_path
        )


def test_with_no_network_the_first_use_says_what_to_do(tmp_path):
    done = offline(
        tmp_path, "parse", HF_HUB_CACHE=str(tmp_path / "hub"), NESTNP_CACHE=str(tmp_path / "cache")
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "Check the name and the network" in done.stderr
    assert "Traceback" not in done.stderr


def test_after_the_first_use_no_network_is_needed(en, tmp_path):
    done = offline(tmp_path, "parse", "--device", "cpu", "-f", "jsonl")
    assert json.loads(done.stdout)["words"] == ["the", "old", "barn"]
