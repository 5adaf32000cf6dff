"""Where the workspace and the caches live."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The workspace folder: the database, fine-tuned models and job logs."""
    return Path(os.environ.get("NESTNP_HOME") or platformdirs.user_data_dir("nestnp")).expanduser()


def cache() -> Path:
    """The folder of converted models. Everything in it can be rebuilt."""
    return Path(os.environ.get("NESTNP_CACHE") or platformdirs.user_cache_dir("nestnp")).expanduser()
