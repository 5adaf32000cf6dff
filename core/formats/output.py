"""Writes sentences in any output format: as a stream, to a file, or for a download."""

import gzip
import importlib
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Literal, NamedTuple, get_args

from nestnp.core.atomic import atomic
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats import recognise
from nestnp.core.formats.notices import OnNotice, with_losses
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import Sentence

OutputFormat = Literal["brackets", "jsonl", "penn", "conllu", "brat", "iob2", "csv"]
OUTPUT_FORMATS: tuple[str, ...] = get_args(OutputFormat)
SUFFIXES = {"brackets": ".brackets.txt", "penn": ".mrg", "brat": ".zip"}
NAMED_BY = {**recognise.SUFFIXES, ".csv": "csv", ".ann": "brat", ".zip": "brat"}
MEDIA_TYPES = {"jsonl": "application/jsonl", "brat": "application/zip", "csv": "text/csv"}


class Download(NamedTuple):
    data: bytes
    file_name: str
    mime: str


def write(
    sentences: Iterable[Sentence],
    format: str = "brackets",
    steps: bool = False,
    *,
    on_notice: OnNotice = None,
) -> Iterator[str]:
    """The text, a sentence at a time. `steps` adds each sentence's own steps, or else the oracle's."""
    _check(format, steps)
    if format == "brat":
        raise NestnpError("brat is a pair of files. Name them with --output, such as --output parsed.")
    sentences = with_losses(sentences, format, on_notice)
    module = importlib.import_module(f"nestnp.core.formats.{'table' if format == 'csv' else format}")
    return module.write(map(with_steps, sentences), steps) if steps else module.write(sentences)


def save(
    sentences: Iterable[Sentence],
    path: str | Path,
    format: str = "brackets",
    steps: bool = False,
    *,
    on_notice: OnNotice = None,
) -> None:
    """Write a file that appears only once it is whole. brat makes NAME.txt and NAME.ann, or NAME.zip."""
    _check(format, steps)
    path = Path(path)
    if pair := brat_pair(path, format):
        _save_pair(sentences, *pair)
        return
    with (
        create(path) as file,
        gzip.open(file, "wb") if path.suffix == ".gz" else nullcontext(file) as stream,
    ):
        stream.writelines(_encoded(sentences, path.stem, format, steps, on_notice))


def export(
    sentences: Iterable[Sentence], format: str, name: str, steps: bool = False, *, on_notice: OnNotice = None
) -> Download:
    """One file to download. brat's pair comes in a zip file."""
    _check(format, steps)
    data = b"".join(_encoded(sentences, name, format, steps, on_notice))
    return Download(data, file_name(name, format), MEDIA_TYPES.get(format, "text/plain"))


def file_name(name: str, format: str) -> str:
    return _safe(name) + SUFFIXES.get(format, f".{format}")


def format_of(path: Path) -> str | None:
    """The output format that a file's suffix names."""
    return NAMED_BY.get(Path(path.name.removesuffix(".gz")).suffix.lower())


def brat_pair(path: Path, format: str) -> tuple[Path, Path] | None:
    """The text and annotation files that stand for this path, if the format makes a pair."""
    if format != "brat" or path.suffix.lower() == ".zip":
        return None
    path = path / "corpus" if path.is_dir() else path
    stem = path.stem if path.suffix.lower() in (".ann", ".txt") else path.name
    return path.with_name(f"{stem}.txt"), path.with_name(f"{stem}.ann")


def _safe(name: str) -> str:
    return "".join(c if c.isalnum() or c in "-_." else "-" for c in name).strip("-.")[:100] or "corpus"


def _check(format: str, steps: bool) -> None:
    if format not in OUTPUT_FORMATS:
        raise NestnpError(f"“{format}” is no output format. Use {', '.join(OUTPUT_FORMATS)}.")
    if steps and format not in ("brackets", "jsonl"):
        raise NestnpError(f"{format} has no place for steps. Use the format brackets or jsonl.")


def _encoded(
    sentences: Iterable[Sentence], name: str, format: str, steps: bool, on_notice: OnNotice
) -> Iterator[bytes]:
    if format == "brat":
        yield _zipped_pair(sentences, _safe(name))
        return
    if format == "csv":
        yield "\ufeff".encode()  # tells Excel that this is UTF-8
    yield from map(str.encode, write(sentences, format, steps, on_notice=on_notice))


@contextmanager
def create(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears only once it is whole, with the permissions of the one that it replaces."""
    special = path.exists() and not path.is_file() and not path.is_dir()  # a pipe or device is not replaced
    with nullcontext(path) if special else atomic(path.resolve()) as draft, draft.open("wb") as file:
        if path.is_file():
            draft.chmod(path.stat().st_mode)
        yield file


def _zipped_pair(sentences: Iterable[Sentence], name: str) -> bytes:
    from nestnp.core.formats import brat_writer

    pieces, buffer = list(brat_writer.write(sentences)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for side, suffix in enumerate((".txt", ".ann")):
            archive.writestr(name + suffix, "".join(piece[side] for piece in pieces))
    return buffer.getvalue()


def _save_pair(sentences: Iterable[Sentence], text: Path, notes: Path) -> None:
    from nestnp.core.formats import brat_writer

    if text.is_file() and text.stat().st_size and not notes.exists():
        raise InputError("brat's text file would replace this one. Choose another name.", str(text))
    with ExitStack() as stack:
        files = [stack.enter_context(create(file)) for file in (text, notes)]
        for pieces in brat_writer.write(sentences):
            for file, piece in zip(files, pieces, strict=True):
                file.write(piece.encode())
