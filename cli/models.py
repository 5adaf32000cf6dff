"""`nestnp models`."""

from pathlib import Path
from typing import Annotated

import typer

from nestnp.cli.options import Yes, warn
from nestnp.cli.table import print_table

commands = typer.Typer()
models = typer.Typer(help="List and manage parsers and chunkers.", no_args_is_help=True)
commands.add_typer(models, name="models")

Name = Annotated[str, typer.Argument(metavar="MODEL", help="The model's name.")]


@models.command("list")
def list_all() -> None:
    """List the bundled models and your own."""
    from nestnp.training.jobs.shelf import all_models

    rows = [
        (m.name, m.engine, m.language, m.headline, "bundled" if m.bundled else ", ".join(m.card.data))
        for m in all_models()
    ]
    print_table(("MODEL", "ENGINE", "LANGUAGE", "DEV F1", "FROM"), rows)


@models.command()
def show(name: Name) -> None:
    """Print a model's card, as Markdown: its data, settings, scores and licence."""
    from nestnp.training.jobs.shelf import named_model

    typer.echo(named_model(name).card_markdown(), nl=False)


@models.command()
def path(name: Name) -> None:
    """Print a model's folder. A copy of it works anywhere."""
    from nestnp.training.jobs.shelf import named_model

    typer.echo(named_model(name).path)


@models.command()
def add(
    folder: Annotated[
        Path, typer.Argument(help="A folder that `nestnp train` or `nestnp chunk train` made.")
    ],
    name: Annotated[str | None, typer.Option(help="By default, the folder's.")] = None,
) -> None:
    """Copy a model into the workspace, and so into every picker."""
    from nestnp.training.jobs.shelf import add_model

    warn(f"Added “{add_model(folder, name)}”.")


@models.command()
def rename(name: Name, new_name: str) -> None:
    """Rename one of your models."""
    from nestnp.training.jobs.shelf import rename_model

    rename_model(name, new_name)
    warn(f"“{name}” is now “{new_name}”.")


@models.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete one of your models for good."""
    from nestnp.training.jobs.shelf import delete_model, own_model

    own_model(name)
    if not yes:
        typer.confirm(f"Delete “{name}” for good?", abort=True, err=True)
    delete_model(name)
    warn(f"Deleted “{name}”.")
