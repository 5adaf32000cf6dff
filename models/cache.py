"""The cache of converted models. An entry's name says all that it was made from, so none goes stale."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from nestnp.core.errors import NestnpError
from nestnp.core.home import cache
from nestnp.models.config import ENCODER, WEIGHTS
from nestnp.models.hub import Progress, encoder_of
from nestnp.models.registry import ModelInfo

SIZES = "sizes.json"  # each file's size, to notice one that has been lost or cut short
MOST_ENTRIES = 12
CONVERTER = ("convert.py", "networks.py", "quantise.py", "weights.py")


def weights_digest(model: ModelInfo) -> str:
    """Changes with anything that changes the network's output."""
    settings = model.config.model_dump_json(include={"engine", "encoder", "revision", "layers", "lora_rank"})
    digest = hashlib.sha256(settings.encode() + (model.path / WEIGHTS).read_bytes())
    for path in sorted((model.path / ENCODER).glob("*")):  # too large to read at every start
        digest.update(f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}".encode())
    return digest.hexdigest()


def entry_for(model: ModelInfo) -> Path:
    code = b"".join((Path(__file__).parent / name).read_bytes() for name in CONVERTER)
    key = hashlib.sha256(f"{weights_digest(model)} {version('onnxruntime')}".encode() + code)
    return cache() / "converted" / key.hexdigest()[:24]


def is_whole(entry: Path) -> bool:
    try:
        return json.loads((entry / SIZES).read_bytes()) == _sizes(entry)
    except (OSError, ValueError):
        return False


def converted(model: ModelInfo, progress: Progress | None = None) -> Path:
    """The folder of the model's ONNX files, made now if this is its first use."""
    entry = entry_for(model)
    if not is_whole(entry):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            if not is_whole(entry):
                _build(model, entry, progress or _on_terminal)
    if os.access(entry, os.W_OK):
        entry.touch()  # the least recently used go first
    return entry


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in folder.iterdir() if path.name != SIZES}


def _on_terminal(message: str, share: float | None) -> None:
    if share is None and sys.stderr and sys.stderr.isatty():  # a download draws its own bar
        print(message, file=sys.stderr)


def _build(model: ModelInfo, entry: Path, progress: Progress) -> None:
    """In a process of its own, which gives its memory back."""
    encoder_of(model, progress)
    progress(f"Preparing {model.name} for this computer. This is done once, in about half a minute.", None)
    draft = entry.with_suffix(".draft")
    for folder in (draft, entry):
        shutil.rmtree(folder, ignore_errors=True)
    draft.mkdir()
    command = [sys.executable, "-P", "-m", "nestnp.models.convert", str(model.path), str(draft)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        shutil.rmtree(draft, ignore_errors=True)
        cause = (done.stderr.strip().splitlines() or ["It may have run out of memory."])[-1]
        raise NestnpError(f"Could not load the model {model.name}. {cause}")
    (draft / SIZES).write_text(json.dumps(_sizes(draft)), encoding="utf-8")
    draft.rename(entry)
    entries = sorted((path.parent for path in entry.parent.glob(f"*/{SIZES}")), key=os.path.getmtime)
    for old in entries[:-MOST_ENTRIES]:
        shutil.rmtree(old, ignore_errors=True)
