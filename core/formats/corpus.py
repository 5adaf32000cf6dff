"""Reads corpora from files, folders and archives."""

import gzip
import importlib
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from nestnp.core.errors import InputError
from nestnp.core.formats.decoding import read_lines
from nestnp.core.formats.files import File, folder_files
from nestnp.core.sentence import Sentence


def read_corpus(paths, format=None, *, on_invalid=None, on_notice=None) -> Iterator[Sentence]:
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        for file in folder_files(path) if path.is_dir() else [File(str(path), partial(path.open, "rb"))]:
            yield from _read(file, format, on_invalid, on_notice)


def read_bytes(data, name="", format=None, *, on_invalid=None, on_notice=None) -> Iterator[Sentence]:
    return _read(File(name, partial(io.BytesIO, data)), format, on_invalid, on_notice)


def read_string(text, format=None, *, on_invalid=None, on_notice=None) -> Iterator[Sentence]:
    return read_bytes(text.encode(), "", format, on_invalid=on_invalid, on_notice=on_notice)


def _read(file, format, on_invalid, on_notice):
    with file.open() as stream:
        lines = read_lines(gzip.open(stream) if file.name.endswith(".gz") else stream, file.name)
        head = list(islice(lines, 50))
        first = next((line.lstrip() for line in head if line.strip() and line[0] != "#"), " ")
        format = format or {"(": "penn", "{": "jsonl"}.get(first[0]) or (first.count("\t") == 9 and "conllu")
        if not format:
            if not file.inside:
                raise InputError("The format is not recognised.", file.name)
            return
        for item in importlib.import_module(f"nestnp.core.formats.{format}").read(
            chain(head, lines), file.name
        ):
            if isinstance(item, InputError):
                if not on_invalid:
                    raise item
                on_invalid(item)
            else:
                vars(item).update(
                    document=item.document or file.plain_name.stem, genre=item.genre or file.folder
                )
                yield item
