"""The files in a path: itself, or all that a folder or archive holds. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nestnp.core import limits
from nestnp.core.errors import InputError

COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile)


@dataclass(frozen=True)
class File:
    name: str  # for messages
    open: Callable[[], IO[bytes]]
    inside: bool = False  # found in a folder or archive, and not named by the user
    folder: str = ""

    @property
    def plain_name(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name.replace("\\", "/")))


def folder_files(path: Path) -> list[File]:
    paths = sorted(Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return [File(str(file), partial(file.open, "rb"), True, file.absolute().parent.name) for file in paths]
