"""Where a command's results go: standard output, or a file that is none of its inputs."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import typer

from nestnp.cli.options import warn
from nestnp.core import formats
from nestnp.core.errors import InputError
from nestnp.core.formats.files import split_document
from nestnp.core.formats.output import brat_pair, create, format_of
from nestnp.core.sentence import Sentence


def write_sentences(
    sentences: Iterable[Sentence],
    format: str | None,
    output: Path | None,
    inputs: Iterable[Path] = (),
    *,
    steps: bool = False,
    default: str = "brackets",
    quiet: bool = False,
) -> None:
    """With no format given, the file's suffix names it. `quiet` prints without the format's warnings."""
    format = format or (output and format_of(output)) or default
    if output is None or str(output) == "-":
        _print(formats.write(sentences, format, steps, on_notice=(lambda message: None) if quiet else warn))
        return
    _spare(inputs, brat_pair(output, format) or [output])
    formats.save(sentences, output, format, steps, on_notice=warn)


def write_text(
    pieces: Iterable[str], output: Path | None, inputs: Iterable[Path] = (), encoding: str = "utf-8"
) -> None:
    if output is None or str(output) == "-":
        _print(pieces)
        return
    _spare(inputs, [output])
    with create(output) as file:
        text = io.TextIOWrapper(file, encoding, newline="")
        text.writelines(pieces)
        text.detach()


def _print(pieces: Iterable[str]) -> None:
    stdout = typer.get_binary_stream("stdout")  # UTF-8, whatever the console's code page
    for piece in pieces:
        stdout.write(piece.encode())
        stdout.flush()


def _spare(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    paths = [split_document(path)[0] for path in inputs]
    for target in filter(Path.is_file, targets):
        if any(_holds(path, target) for path in paths):
            raise InputError("This file is part of the input. Give --output another name.", str(target))


def _holds(path: Path, file: Path) -> bool:
    if str(path) == "-":
        with suppress(io.UnsupportedOperation):
            return os.path.samestat(os.fstat(sys.stdin.fileno()), file.stat())
        return False
    if path.is_dir():
        return file.resolve().is_relative_to(path.resolve())
    pair = (path.suffix in (".txt", ".ann") and brat_pair(path, "brat")) or ()
    read = pair if pair and all(map(Path.exists, pair)) else [path]
    return any(each.exists() and each.samefile(file) for each in read)
