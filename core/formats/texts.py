"""Plain text to parse, from files, folders and archives."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nestnp.core.errors import InputError
from nestnp.core.formats.decoding import NotText, read_blocks
from nestnp.core.formats.files import File, open_all, path_files, upload_files
from nestnp.core.formats.notices import OnNotice, report_ignored


class Text(NamedTuple):
    name: str  # for messages
    document: str
    blocks: Iterator[str]  # to be used before the next text is taken


def read_texts(path: str | Path, *, on_notice: OnNotice = None) -> Iterator[Text]:
    """Each text in a file, folder or archive, or on standard input (`-`)."""
    return _texts(path_files(Path(path)), str(path), on_notice)


def read_uploaded_texts(
    uploads: Iterable[tuple[str, bytes]], *, on_notice: OnNotice = None
) -> Iterator[Text]:
    files = upload_files(uploads)
    return _texts(files, ", ".join(file.name for file in files), on_notice)


def _texts(files: list[File], name: str, on_notice: OnNotice) -> Iterator[Text]:
    ignored, found = [], False
    for file, stream in open_all(files):
        try:
            if isinstance(stream, InputError):
                raise stream
            if stream is None or (file.inside and file.suffix == ".ann"):
                raise NotText("")
            blocks = read_blocks(stream, file.name)
            first = next(blocks, "")
        except NotText:
            if not file.inside:
                raise
            ignored.append(file.name)
        else:
            found = True
            yield Text(file.name, file.document, chain([first], blocks))
    report_ignored(ignored, name, on_notice)
    if not found:
        raise InputError("There is no text file in this.", name)
