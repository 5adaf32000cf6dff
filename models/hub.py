"""Getting an encoder's files: from a folder, from the local cache, or from Hugging Face."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, cast

from tqdm import tqdm

from nestnp.core.errors import NestnpError
from nestnp.models.config import ENCODER
from nestnp.models.registry import ModelInfo

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

Progress = Callable[[str, float | None], object]  # what is being done, and the share done if it is known

FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]  # no pickled weights and no code
ESSENTIAL = ("config.json", "model.safetensors", "tokenizer.json")


def encoder_of(model: ModelInfo, progress: Progress | None = None) -> Path:
    own = model.path / ENCODER
    return own if own.is_dir() else encoder_folder(model.config.encoder, model.config.revision, progress)


def encoder_folder(name: str, revision: str | None = None, progress: Progress | None = None) -> Path:
    """The encoder's folder. Only the first use of a Hugging Face encoder touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if revision is None and Path(name).is_dir():
        return Path(name)
    try:
        files = [try_to_load_from_cache(name, file, revision=revision) for file in ESSENTIAL]
        if all(isinstance(file, str) for file in files):
            return Path(str(files[0])).parent
        return _download(name, revision, progress or (lambda message, share: None))
    except Exception as error:  # the hub's client and its HTTP library share no base class
        raise NestnpError(
            f"Could not get the encoder “{name}” from huggingface.co ({type(error).__name__}). Check the "
            "name and the network, then try again: it is downloaded only once. For a computer that is "
            "always offline, copy ~/.cache/huggingface from one that has used this model."
        ) from error


def _download(name: str, revision: str | None, progress: Progress) -> Path:
    """The hub counts bytes in threads of its own. `progress` is called in this one, as a page needs."""
    from huggingface_hub import snapshot_download

    bars: list[tqdm] = []

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            bars.append(self)

    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(
            lambda: snapshot_download(
                name,
                revision=revision,
                allow_patterns=FILES,
                ignore_patterns="*/*",
                tqdm_class=cast(Any, Bar),
            )
        )
        while not wait([download], timeout=0.2).done:
            done, total = max(((bar.n, bar.total or 0) for bar in bars), default=(0, 0))
            size = f" ({total / 1e6:,.0f} MB)" if total > 1e7 else ""
            progress(f"Downloading {name}{size}. This is done once.", min(done / total, 1) if size else 0.0)
    return Path(download.result())
