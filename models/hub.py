"""Getting an encoder's files: from a folder, from the local cache, or from Hugging Face."""

import os
from pathlib import Path

from nestnp.core.errors import NestnpError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# No pickled weights and no code.
FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]


def encoder_folder(name: str, revision: str | None = None) -> Path:
    """The encoder's folder. Only the first use of a Hugging Face encoder touches the network."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    try:
        files = [try_to_load_from_cache(name, file, revision=revision) for file in _ESSENTIAL]
        if all(isinstance(file, str) for file in files):
            return Path(str(files[0])).parent
        return Path(snapshot_download(name, revision=revision, allow_patterns=FILES, ignore_patterns="*/*"))
    except Exception as error:  # the hub's client and its HTTP library share no base class
        raise NestnpError(
            f"Could not get the encoder “{name}” from huggingface.co ({type(error).__name__}). Check the "
            "name and the network, then try again: it is downloaded only once. For a computer that is "
            "always offline, copy ~/.cache/huggingface from one that has used this model."
        ) from error


_ESSENTIAL = ("config.json", "model.safetensors", "tokenizer.json")
