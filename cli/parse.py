"""`nestnp parse`."""

from pathlib import Path
from typing import Annotated

import typer

import nestnp
from nestnp.cli.options import Device, Format, Model, Output, Steps, TextInput, warn
from nestnp.cli.output import write_sentences
from nestnp.core.formats.unparsed import read_unparsed

commands = typer.Typer()


@commands.command()
def parse(
    path: Annotated[
        Path, typer.Argument(help="A text file, or a folder or archive of them; - is standard input.")
    ] = Path("-"),
    model: Model = "en",
    input: TextInput = None,
    format: Format = None,
    steps: Steps = False,
    output: Output = None,
    device: Device = "auto",
) -> None:
    """Find the nested noun phrases in a text."""
    parser = nestnp.load(model, device)
    sentences = read_unparsed(path, parser.config.language, input, on_notice=warn)
    write_sentences(parser.stream(sentences), format, output, [path], steps=steps, quiet=True)
