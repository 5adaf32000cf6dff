"""Options and plumbing that several commands share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from nestnp.core import formats
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.text import Input

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Files, folders or archives; - is standard input.", show_default=False
    ),
]
From = Annotated[
    formats.InputFormat | None,
    typer.Option("--from", help="The input's format. By default it is recognised by content."),
]
Format = Annotated[
    formats.OutputFormat | None,
    typer.Option("--format", "-f", help="By default, what --output's suffix says, or else brackets."),
]
TextInput = Annotated[
    Input | None,
    typer.Option(
        help="Running text, a sentence on each line, or lines of words between spaces. "
        "By default a corpus keeps its words, and all else is running text."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A file to write instead of standard output."),
]
SkipInvalid = Annotated[bool, typer.Option("--skip-invalid", help="List bad sentences and go on.")]
Steps = Annotated[bool, typer.Option("--steps", help="Add the merge steps (jsonl and brackets).")]
Model = Annotated[
    str, typer.Option("--model", "-m", help="A bundled or fine-tuned model's name, or a folder.")
]
Device = Annotated[str, typer.Option("--device", help="auto, cpu, mps, cuda or cuda:N.")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any other setting.")]


def parse_changes(changes: list[str] | None) -> dict[str, Any]:
    if wrong := [change for change in changes or () if "=" not in change]:
        raise NestnpError(f"--set takes NAME=VALUE, not “{wrong[0]}”.")
    return dict(change.split("=", 1) for change in changes or ())


def warn(message: str) -> None:
    typer.echo(f"nestnp: {message}", err=True)


def read_paths(
    paths: Iterable[Path] | Path, from_: str | None = None, skip_invalid: bool = False, *, gold: bool = True
) -> Iterator[Sentence]:
    """The sentences in the paths. Standard error lists what is ignored, skipped or wrongly given as gold."""
    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        if not skip_invalid:
            raise InputError(f"{error.problem} (--skip-invalid reads the rest.)", error.file, error.line)
        skipped += 1
        warn(f"skipped {error}")

    sentences = formats.read_corpus(paths, from_, on_invalid=skip, on_notice=warn)
    yield from formats.as_gold(sentences, warn) if gold else sentences
    if skipped:
        warn(f"{skipped:,} skipped in all.")
