"""The files in a path: itself, or all that a folder or archive holds."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from nestnp.core import limits
from nestnp.core.errors import InputError
from nestnp.core.formats import archives
from nestnp.core.formats.archives import Budget, Opener

STDIN = "standard input"
PAPERWORK = re.compile(
    r"(?i)(readme|licen[cs]e|copying|changelog|contributing|citation)(\.(txt|md|rst|cff))?"
)


@dataclass(frozen=True)
class File:
    name: str  # for messages
    open: Opener | None  # None for what is never read: hidden files, and links in archives
    inside: bool = False  # found in a folder or archive, and not named by the user
    folder: str = ""
    beside: Callable[[str], "File | None"] = lambda suffix: None  # its namesake with another suffix

    @property
    def plain_name(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name.replace("\\", "/")))

    @property
    def suffix(self) -> str:
        return self.plain_name.suffix.lower()

    @property
    def document(self) -> str:
        return "" if self.name == STDIN else self.plain_name.stem

    @property
    def is_paperwork(self) -> bool:
        return self.inside and PAPERWORK.fullmatch(self.plain_name.name) is not None


# A file with its unpacked content, which lasts until the next is taken; or why it has none.
Opened = tuple[File, IO[bytes] | InputError | None]


def path_files(path: Path) -> list[File]:
    if str(path) == "-":
        return [File(STDIN, partial(nullcontext, sys.stdin.buffer))]
    if path.is_dir():
        return _group(_folder(path))
    if not path.exists():
        raise InputError("There is no such file or folder.", str(path))
    return [File(_shown(path), partial(path.open, "rb"), beside=partial(_on_disk, path))]


def split_document(path: Path) -> tuple[Path, str | None]:
    """`PATH#NAME` as the path and the document's name."""
    whole, _, document = str(path).rpartition("#")
    return (path, None) if path.exists() or not whole or not Path(whole).exists() else (Path(whole), document)


def upload_files(uploads: Iterable[tuple[str, bytes]]) -> list[File]:
    """One upload is a named file. Several are like a folder."""
    uploads = list(uploads)
    for name, data in uploads:
        if len(data) > limits.MAX_UPLOAD_BYTES:
            limit = f"An upload may have {limits.MAX_UPLOAD_BYTES // limits.MIB} MiB."
            raise InputError(f"{limit} Compress this file, or give its path instead.", name)
    if len(uploads) == 1:
        return [File(name, partial(io.BytesIO, data), folder=PurePosixPath(name).parent.name)]
    return _group(
        _inside(name, PurePosixPath(name).parts, partial(io.BytesIO, data), "") for name, data in uploads
    )


def _shown(path: Path) -> str:
    """A name that is not UTF-8 could be neither printed nor stored."""
    return os.fsencode(path).decode(errors="replace")


def _on_disk(path: Path, suffix: str) -> File | None:
    found = (other for other in map(path.with_suffix, (suffix, suffix.upper())) if other.is_file())
    return next((File(_shown(other), partial(other.open, "rb")) for other in found), None)


def _folder(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[File]:
    above |= {path.resolve()}
    genre = _shown(Path(path.resolve().name))
    for child in sorted(path.iterdir()):
        hidden = _is_hidden(child.name)
        if not hidden and child.is_dir() and child.resolve() not in above:
            yield from _folder(child, above)
        else:
            readable = not hidden and child.is_file()
            yield File(_shown(child), partial(child.open, "rb") if readable else None, True, genre)


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX" or name.endswith("~")


def _group(files: Iterable[File]) -> list[File]:
    """Files that can find each other."""
    files = list(files)
    index = {(file.name.rpartition(".")[0], file.suffix): file for file in files if file.open}

    def beside(stem: str, suffix: str) -> File | None:
        return index.get((stem, suffix))

    return [replace(file, beside=partial(beside, file.name.rpartition(".")[0])) for file in files]


def _members(archive: File, members: Mapping[str, Opener | None]) -> list[File]:
    """In the order, and with the genres, of the folder that was packed."""
    files = []
    for parts, name in sorted((PurePosixPath(name.replace("\\", "/")).parts, name) for name in members):
        full = "/".join([archive.name, *parts])
        copy = (open := members[name]) and partial(archives.copied, open, full, None)
        files.append(_inside(full, parts, copy, archive.folder))
    return _group(files)


def _inside(name: str, parts: Sequence[str], open: Opener | None, folder: str) -> File:
    return File(name, None if any(map(_is_hidden, parts)) else open, True, parts[-2] if parts[1:] else folder)


def open_all(files: Iterable[File], budget: Budget | None = None, depth: int = 0) -> Iterator[Opened]:
    """Each file in turn, decompressed. An archive gives its members."""
    for file in files:
        if file.open is None or file.is_paperwork:
            yield file, None
            continue
        try:
            with file.open() as stream:
                yield from _unpack(file, stream, budget, depth)
        except archives.TooLarge:
            raise
        except InputError as error:
            yield file, error
        except PermissionError:
            yield file, InputError("You have no permission to read this file.", file.name)


def _unpack(file: File, stream: IO[bytes], budget: Budget | None, depth: int) -> Iterator[Opened]:
    head = _peek(stream)
    unpack = archives.compression(head)
    if not unpack and not archives.is_archive(head):
        yield file, stream
        return
    with ExitStack() as stack:
        if not stream.seekable():
            whole = Budget(file.name, limits.MAX_ARCHIVE_BYTES)
            stream = stack.enter_context(archives.copied(partial(nullcontext, stream), file.name, whole))
        if budget is None:
            budget = Budget(file.name, stream.seek(0, io.SEEK_END))
            stream.seek(0)
        if depth >= limits.MAX_ARCHIVE_DEPTH:
            budget.refuse(f"It is packed more than {limits.MAX_ARCHIVE_DEPTH} times over")
        if unpack:
            plain = stack.enter_context(archives.copied(partial(unpack, stream), file.name, budget))
            yield from _unpack(file, plain, budget, depth + 1)
        else:
            members = archives.members(stream, head, file.name, budget)
            yield from open_all(_members(file, members), budget, depth + 1)


def _peek(stream: IO[bytes]) -> bytes:
    if isinstance(stream, io.BufferedReader):
        return stream.peek(archives.HEAD)
    head = stream.read(archives.HEAD)
    stream.seek(0)
    return head
