"""`nestnp search`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nestnp.cli import options
from nestnp.cli.corpus import named_corpus
from nestnp.cli.output import write_text
from nestnp.core.errors import NestnpError
from nestnp.core.formats.table import csv_lines
from nestnp.core.limits import MAX_SEARCH_SECONDS

if TYPE_CHECKING:
    from nestnp.core.search import Match

commands = typer.Typer()


@commands.command()
def search(
    pattern: Annotated[str, typer.Argument(help="In tgrep's language, such as 'NP < (PP < (NP < PP))'.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders or archives; - is standard input."),
    ] = None,
    corpus: Annotated[str | None, typer.Option(help="Search this corpus of the workspace instead.")] = None,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of matching nodes.")] = False,
    frequencies: Annotated[
        Literal["phrases", "heads"] | None, typer.Option(help="List these, the commonest first.")
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV instead of lines.")] = False,
    time_limit: Annotated[float, typer.Option(min=0, help="Seconds of matching.")] = MAX_SEARCH_SECONDS,
    output: options.Output = None,
    from_: options.From = None,
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Find the nodes that match a tree pattern."""
    from nestnp.core.search import matches

    if (corpus is None) == (not paths):
        raise NestnpError("Say where to search: either PATH... or --corpus NAME.")
    if corpus is None:
        sentences = options.read_paths(paths or [], from_, skip_invalid, gold=False)
        found = matches.search(pattern, sentences, time_limit)
        total = matches.count(pattern, sentences, time_limit) if count else 0
    else:
        total, found = _in_workspace(pattern, corpus, time_limit)
    lines: Iterable[str]
    if count:
        lines = [f"{total}\n"]
    elif frequencies:
        rows = matches.frequencies(match.head if frequencies == "heads" else match.text for match in found)
        header = (frequencies.removesuffix("s"), "count")
        lines = csv_lines(rows, header) if as_csv else (f"{number}\t{text}\n" for text, number in rows)
    else:
        lines = csv_lines(matches.concordance(found), matches.CONCORDANCE) if as_csv else map(_line, found)
    write_text(lines, output, paths or [], "utf-8-sig" if as_csv else "utf-8")  # the mark is for Excel


def _in_workspace(pattern: str, name: str, time_limit: float) -> tuple[int, Iterator["Match"]]:
    from nestnp.core.search.engine import Search
    from nestnp.core.workspace.queries import find, to_matches

    hits = find(named_corpus(name), Search(pattern, time_limit))
    return len(hits), (match for _, match in to_matches(hits))


def _line(match: "Match") -> str:
    left, right = match.context()
    place = ":".join(filter(None, [match.sentence.document, match.sentence.id]))
    return f"{place}\t" + " ".join(filter(None, [left, f"[{match.marked}]", right])) + "\n"
