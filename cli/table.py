"""Plain columns for the terminal."""

import json
from collections.abc import Iterable, Sequence

import typer


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], as_json: bool = False) -> None:
    """Columns of whole numbers are set to the right."""
    rows = list(rows)
    if as_json:
        typer.echo(json.dumps([dict(zip(header, row, strict=True)) for row in rows], indent=2))
        return
    cells = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = [">" if isinstance(value, int) else "<" for value in (rows or [header])[0]]
    for row in cells:
        typer.echo("  ".join(map("{:{}{}}".format, row, aligns, widths)).rstrip())


def _cell(value: object) -> str:
    text = (
        f"{value:,}" if isinstance(value, int) else " ".join(value) if isinstance(value, list) else str(value)
    )
    return " ".join(text.split())
