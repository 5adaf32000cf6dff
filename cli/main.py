"""The `nestnp` command. Each module of this package that has a `commands` group adds to it."""

import importlib
import pkgutil
import sys

import typer

import nestnp.cli
from nestnp.core.errors import InputError, NestnpError


def build() -> typer.Typer:
    app = typer.Typer(
        help="Find, inspect and annotate nested noun phrases.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(nestnp.cli.__path__, "nestnp.cli."):
        if commands := getattr(importlib.import_module(module.name), "commands", None):
            app.add_typer(commands)
    return app


def main() -> None:
    try:
        build()(prog_name="nestnp")
    except NestnpError as error:
        sys.exit(f"nestnp: {error}")
    except OSError as error:
        sys.exit(f"nestnp: {InputError(error.strerror or str(error), str(error.filename or ''))}")
