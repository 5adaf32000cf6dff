"""Compressed files and archives. A member is only ever copied to a nameless temporary file."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from nestnp.core import limits
from nestnp.core.errors import InputError
from nestnp.core.formats.decoding import NotText

Opener = Callable[[], Any]  # gives a context manager with a binary stream

HEAD = 512  # bytes that tell what a file is
COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
# What the standard library raises on damaged data.
DAMAGE = (
    *(EOFError, OSError, ValueError, OverflowError, MemoryError, RuntimeError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)


class TooLarge(InputError):
    """An archive past a limit. Skipping does not help."""


class Budget:
    """What one file may still unpack to, the archives inside it included."""

    def __init__(self, file: str, packed: int) -> None:
        by_ratio = max(packed * limits.MAX_ARCHIVE_RATIO, limits.ARCHIVE_RATIO_FROM_BYTES)
        self.file, self.allowed = file, min(by_ratio, limits.MAX_ARCHIVE_BYTES)
        self.size = self.files = 0

    def spend(self, size: int = 0, files: int = 0) -> None:
        self.size, self.files = self.size + size, self.files + files
        if self.files > limits.MAX_ARCHIVE_FILES:
            self.refuse(f"It holds more than {limits.MAX_ARCHIVE_FILES:,} files")
        if self.size > self.allowed:
            self.refuse(
                f"For its size it may unpack to {self.allowed // limits.MIB:,} MiB, and it holds more"
            )

    def refuse(self, problem: str) -> None:
        advice = "If you trust it, unpack it yourself and give the folder."
        raise TooLarge(f"This archive is past a limit. {problem}. {advice}", self.file)


def compression(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((unpack for magic, unpack in COMPRESSIONS.items() if head.startswith(magic)), None)


def is_archive(head: bytes) -> bool:
    return head.startswith(ZIP) or head[257:263] == b"ustar\0" or head[257:265] == b"ustar  \0"


@contextmanager
def _damage(file: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        problem = f"This archive is damaged or incomplete ({error}). Download or pack it again."
        raise InputError(problem, file) from None


@contextmanager
def copied(open: Opener, file: str, budget: Budget | None) -> Iterator[IO[bytes]]:
    """A whole, seekable copy, so that damage and excess show before anything is read."""
    with SpooledTemporaryFile(16 * limits.MIB) as copy:
        for block in _blocks(open, file):
            if budget:
                budget.spend(len(block))
            copy.write(block)
        copy.seek(0)
        yield copy


def _blocks(open: Opener, file: str) -> Iterator[bytes]:
    with _damage(file), open() as stream:
        yield from iter(partial(stream.read, limits.MIB), b"")


def members(stream: IO[bytes], head: bytes, file: str, budget: Budget) -> dict[str, Opener | None]:
    """Each member's name, and how to open it. Links and devices cannot be opened."""
    with _damage(file):
        found = _zip(stream, file, budget) if head.startswith(ZIP) else _tar(stream, file, budget)
    named = dict(found)
    if len(named) < len(found):
        raise InputError("This archive holds two files with one name. Pack it again.", file)
    return named


def _zip(stream: IO[bytes], file: str, budget: Budget) -> list[tuple[str, Opener | None]]:
    archive = zipfile.ZipFile(stream)
    if OFFICE_PARTS.intersection(archive.namelist()):
        raise NotText("This is an office document. Save it as plain text in UTF-8.", file)
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    budget.spend(sum(entry.file_size for entry in entries), len(entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("This archive has a password. Unpack it yourself and give the folder.", file)
    # With its other methods, zipfile unpacks without bound before it looks at the stated size.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise InputError("This zip file is not packed with Deflate. Unpack it and give the folder.", file)
    return [
        (entry.filename, None if entry.external_attr >> 28 == 0o12 else partial(archive.open, entry))
        for entry in entries
    ]


def _tar(stream: IO[bytes], file: str, budget: Budget) -> list[tuple[str, Opener | None]]:
    archive = tarfile.TarFile(fileobj=stream, errors="replace")
    entries = list(islice(archive, limits.MAX_ARCHIVE_FILES + 1))
    budget.spend(sum(entry.size for entry in entries if entry.issparse()), len(entries))
    stream.seek(archive.offset)
    if stream.read(HEAD) != bytes(HEAD):  # tarfile takes a cut or garbled header for the end
        raise EOFError("it has no proper end")
    return [
        (entry.name, partial(archive.extractfile, entry) if entry.isfile() else None)
        for entry in entries
        if not entry.isdir()
    ]
