"""`nestnp train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nestnp.cli.options import Changes, Device, From, SkipInvalid, parse_changes, read_paths

commands = typer.Typer()


@commands.command()
def train(
    paths: Annotated[list[Path], typer.Argument(metavar="TRAIN...", help="Gold corpora.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the model.")],
    dev: Annotated[list[Path] | None, typer.Option(help="A dev set. By default one is split off.")] = None,
    base: Annotated[
        str | None,
        typer.Option(help="A nestnp model or a Hugging Face encoder. By default, the language's model."),
    ] = None,
    engine: Annotated[Literal["fast", "paper"] | None, typer.Option(help="By default, the base's.")] = None,
    preset: Annotated[
        str, typer.Option(help="default, full, paper, paper-sv, or a bundled model's name for its recipe.")
    ] = "default",
    language: Annotated[str | None, typer.Option(help="Picks the tokeniser. By default, the base's.")] = None,
    epochs: Annotated[float | None, typer.Option(help="By default, more for a smaller corpus.")] = None,
    seed: Annotated[int | None, typer.Option(help="By default, 0.")] = None,
    changes: Changes = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the folder's checkpoint.")] = False,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
    device: Device = "auto",
) -> None:
    """Fine-tune a nestnp model or any Hugging Face encoder."""
    from nestnp.training.settings import choose_settings

    named = {"base": base, "engine": engine, "language": language, "epochs": epochs, "seed": seed}
    settings = choose_settings(preset, **named | parse_changes(changes))
    sentences = list(read_paths(paths, from_, skip_invalid, gold=False))
    held_out = list(read_paths(dev, from_, skip_invalid, gold=False)) if dev else []

    from nestnp.training.train import train as run

    names = [path.resolve().name for path in paths]
    run(sentences, output, settings, dev=held_out, data=names, resume=resume, device=device)
