"""Writing a file so that a crash or a full disk leaves the old one or the new one, never half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nestnp.core.errors import InputError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Gives a path to write to. If all goes well, that file then takes the place of `path`."""
    if path.is_dir():
        raise InputError("This is a folder. Name a file to write.", str(path))
    if not path.parent.is_dir():
        raise InputError("There is no such folder to write in.", str(path.parent))
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
