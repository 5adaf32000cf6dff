"""`nestnp convert`."""

import typer

from nestnp.cli import options
from nestnp.cli.output import write_sentences

commands = typer.Typer()


@commands.command()
def convert(
    paths: options.Paths,
    format: options.Format = None,
    from_: options.From = None,
    output: options.Output = None,
    steps: options.Steps = False,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Read a corpus in any format, and write it in another."""
    sentences = options.read_paths(paths, from_, skip_invalid, gold=False)
    write_sentences(sentences, format, output, paths, steps=steps)
