"""`nestnp parse`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import nestnp
from nestnp.cli.options import Device, Format, Model, Output, Steps, warn, write_output
from nestnp.core.formats import read_texts
from nestnp.core.text import Input, split_text

commands = typer.Typer()


@commands.command()
def parse(
    path: Annotated[
        Path, typer.Argument(help="A text file, or a folder or archive of them; - is standard input.")
    ] = Path("-"),
    model: Model = "en",
    input: Annotated[
        Input, typer.Option(help="Running text, a sentence on each line, or lines of words between spaces.")
    ] = "text",
    format: Format = "brackets",
    steps: Steps = False,
    output: Output = None,
    device: Device = "auto",
) -> None:
    """Find the nested noun phrases in a text."""
    parser = nestnp.load(model, device)
    sentences = (
        replace(sentence, document=document)
        for name, document, blocks in read_texts(path, on_notice=warn)
        for sentence in split_text(blocks, parser.config.language, input, name)
    )
    write_output(parser.stream(sentences), format, output, steps)
