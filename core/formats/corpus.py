"""Reads corpora from files, folders and archives."""

import importlib
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, get_args

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats.decoding import NotText, read_blocks, split_lines
from nestnp.core.formats.files import File, open_all, path_files, split_document, upload_files
from nestnp.core.formats.notices import OnNotice, notify, report_ignored
from nestnp.core.formats.recognise import SUFFIXES, InputFormat, content, recognise
from nestnp.core.sentence import Sentence

OnInvalid = Callable[[InputError], object] | None  # None raises the error
Item = Sentence | InputError | str  # what a reader yields; text is a notice
INPUT_FORMATS: tuple[str, ...] = get_args(InputFormat)
PROSE = {".md", ".rst", ".html", ".tex", ".py"}  # trees in these are only examples
HEAD_LINES, HEAD_CHARACTERS = 100, 1 << 20  # as much as recognition looks at, comments apart


class NotACorpus(InputError):
    """Input in no format that we read. It may be plain text."""


def read_corpus(
    paths: str | Path | Iterable[str | Path],
    format: str | None = None,
    *,
    on_invalid: OnInvalid = None,
    on_notice: OnNotice = None,
) -> Iterator[Sentence]:
    """The sentences in files, folders and archives. `-` is standard input, and `PATH#NAME` one document.

    A bad sentence raises an InputError, unless `on_invalid` takes the error: then reading goes on.
    """
    reading = _Reading(format, on_invalid, on_notice)
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        whole, document = split_document(path)
        sentences = reading.files(path_files(whole), str(whole))
        yield from sentences if document is None else _document(sentences, document, str(whole))


def read_uploads(
    uploads: Iterable[tuple[str, bytes]],
    format: str | None = None,
    *,
    on_invalid: OnInvalid = None,
    on_notice: OnNotice = None,
) -> Iterator[Sentence]:
    """As `read_corpus`, from each file's name and content."""
    files = upload_files(uploads)
    name = files[0].name if len(files) == 1 else "The upload"
    yield from _Reading(format, on_invalid, on_notice).files(files, name)


def read_bytes(
    data: bytes,
    name: str = "",
    format: str | None = None,
    *,
    on_invalid: OnInvalid = None,
    on_notice: OnNotice = None,
) -> Iterator[Sentence]:
    return _Reading(format, on_invalid, on_notice).files([File(name, partial(io.BytesIO, data))], name)


def read_string(
    text: str, format: str | None = None, *, on_invalid: OnInvalid = None, on_notice: OnNotice = None
) -> Iterator[Sentence]:
    pieces = [re.sub("[\ud800-\udfff]", "\ufffd", text)]
    return read_pieces(pieces, "", format, on_invalid=on_invalid, on_notice=on_notice)


def read_pieces(
    pieces: Iterable[str],
    name: str,
    format: str | None = None,
    *,
    on_invalid: OnInvalid = None,
    on_notice: OnNotice = None,
) -> Iterator[Sentence]:
    """From one file's text, which may come in pieces of any size."""
    reading, file = _Reading(format, on_invalid, on_notice), File(name, None)
    yield from reading.sentences(file, reading.text(file, pieces))


def _document(sentences: Iterable[Sentence], document: str, path: str) -> Iterator[Sentence]:
    seen: dict[str, None] = {}
    for sentence in sentences:
        seen[sentence.document] = None
        if sentence.document == document:
            yield sentence
    if document not in seen:
        raise InputError(f"No document is called “{document}”. Try one of: {', '.join([*seen][:9])}.", path)


@dataclass
class _Reading:
    format: str | None
    on_invalid: OnInvalid
    on_notice: OnNotice
    pairs: set[str] = field(default_factory=set)  # of brat files, which are met twice

    def __post_init__(self) -> None:
        if self.format not in (None, *INPUT_FORMATS):
            raise NestnpError(f"“{self.format}” is no input format. Use {', '.join(INPUT_FORMATS)}.")

    def files(self, files: Iterable[File], name: str) -> Iterator[Sentence]:
        ignored, found = [], False
        for file, stream in open_all(files):
            try:
                if isinstance(stream, InputError):
                    raise stream
                if stream is None:
                    raise NotText("")
                items = self.file(file, stream)
            except InputError as error:
                unread = isinstance(error, NotText | NotACorpus)
                if not file.inside:
                    raise
                if unread and (
                    stream is None or file.suffix not in SUFFIXES or isinstance(error, NotACorpus)
                ):
                    ignored.append(file.name)
                    continue
                items = [error]
            found = True
            yield from self.sentences(file, items)
        if not found:
            listed = ", ".join(file.removeprefix(name + "/") for file in ignored[:5])
            more = f" Its files are not in a format that nestnp reads: {listed}." if ignored else ""
            raise NotACorpus(f"There is no corpus in this.{more}", name)
        report_ignored(ignored, name, self.on_notice)

    def file(self, file: File, stream: IO[bytes]) -> Iterable[Item]:
        if file.inside and file.suffix in PROSE:
            raise NotACorpus("")
        partner = {".ann": ".txt", ".txt": ".ann"}.get(file.suffix)
        if self.format not in (None, "brat") or not (other := partner and file.beside(partner)):
            return self.text(file, read_blocks(stream, file.name))
        from nestnp.core.formats import brat

        notes, text = (file, other) if file.suffix == ".ann" else (other, file)
        if notes.name in self.pairs:
            return []
        self.pairs.add(notes.name)
        return brat.read_pair(notes, text)

    def text(self, file: File, blocks: Iterable[str]) -> Iterable[Item]:
        lines = split_lines(blocks, file.name)
        head = _head(lines)
        format = self.format
        if file.inside or not format:
            found = recognise(head) or SUFFIXES.get(file.suffix)
            # Brackets may look like plain text, which the user has now said that they are not.
            if format and found != format and (found or format != "brackets"):
                raise NotACorpus("")
            format = format or found
        if format:
            return importlib.import_module(f"nestnp.core.formats.{format}").read(
                chain(head, lines), file.name
            )
        if file.inside or content(head) or any(map(str.strip, lines)):
            raise NotACorpus(
                f"This is in none of the corpus formats: {', '.join(INPUT_FORMATS)}. "
                "Name its format (--from) to see what is wrong, or parse it if it is plain text.",
                file.name,
            )
        return [f"{file.name} has no sentences."] if file.name else []

    def sentences(self, file: File, items: Iterable[Item]) -> Iterator[Sentence]:
        document = file.document
        for item in _then_error(items) if file.inside else items:
            if isinstance(item, Sentence):
                # Nobody else has seen the sentence yet, and `replace` would validate it again.
                vars(item).update(document=item.document or document, genre=item.genre or file.folder)
                yield item
            elif isinstance(item, str):
                notify(self.on_notice, item)
            elif self.on_invalid:
                self.on_invalid(item)
            else:
                raise item


def _then_error(items: Iterable[Item]) -> Iterator[Item]:
    """A fault that ends one file need not end its folder."""
    try:
        yield from items
    except InputError as error:
        yield InputError(f"{error.problem} The rest of the file is not read.", error.file, error.line)


def _head(lines: Iterator[str]) -> list[str]:
    head, count, size = [], 0, 0
    for line in lines:
        head.append(line)
        count, size = count + len(content([line])), size + len(line)
        if count >= HEAD_LINES or size >= HEAD_CHARACTERS:
            break
    return head
