"""`nestnp evaluate`: score a model, or a file of predictions, against gold trees."""

import json
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

import typer

import nestnp
from nestnp.cli.options import Device, From, SkipInvalid, read_paths
from nestnp.core import results
from nestnp.core.errors import NestnpError
from nestnp.core.evalb import COLLINS, read_parameters
from nestnp.core.formats import decode
from nestnp.core.metrics import METRICS, align, score_sentence, summarise

commands = typer.Typer()


@commands.command()
def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", help="Files, folders or archives.")],
    model: Annotated[str | None, typer.Option("--model", "-m", help="The model to score.")] = None,
    predicted: Annotated[
        list[Path] | None, typer.Option(help="Predictions for the same sentences, in the same order.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    details: Annotated[
        bool, typer.Option("--details", help="Add error kinds, scores by genre and calibration.")
    ] = False,
    parameters: Annotated[
        Path | None, typer.Option(help="An EVALB parameter file for `brackets`. By default, Collins's.")
    ] = None,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
    device: Device = "auto",
) -> None:
    """Score a model, or a file of predictions, against gold trees."""
    from tqdm import tqdm

    if (model is None) == (not predicted):
        raise NestnpError("Say what to score: either --model NAME or --predicted PATH.")
    settings = read_parameters(decode(parameters.read_bytes()), str(parameters)) if parameters else COLLINS
    wanted = read_paths(gold, from_, skip_invalid)
    if model is None:
        found = read_paths(predicted or [], None, skip_invalid)
    else:
        wanted, words = tee(wanted)
        found = nestnp.load(model, device=device).stream(words)
    with tqdm(align(wanted, found, settings), unit=" sentences", leave=False, disable=None) as pairs:
        kept = [results.assess(*pair, settings) for pair in pairs] if details else []
        scores = results.overall(kept) if kept else summarise([score_sentence(*p, settings) for p in pairs])
    report = {name: score._asdict() for name, score in scores.items()} | (_details(kept) if kept else {})
    typer.echo(json.dumps(report, indent=2) if as_json else "\n".join(_lines(report)))


def _details(kept: list[results.Result]) -> dict[str, Any]:
    report: dict[str, Any] = {
        "errors": {
            cost.kind.value: {
                "cost": cost.f1,
                "errors": cost.errors,
                "missing": cost.missing,
                "extra": cost.extra,
            }
            for cost in results.costs(kept)
        },
        "genres": {
            genre: {"sentences": group.size} | {name: score.f1 for name, score in group.scores.items()}
            for genre, group in results.by_genre(kept).items()
        },
    }
    if calibration := results.calibration(kept):
        report["calibration_error"] = calibration.error
    return report


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield from _table("metric", {name: report[name] for name in METRICS if name in report})
    if report.get("errors"):
        yield from ["", *_table("error kind", report["errors"])]
    if len(report.get("genres", ())) > 1:
        yield from ["", *_table("genre (F1)", report["genres"])]
    if "calibration_error" in report:
        yield f"\nExpected calibration error of NP confidence: {report['calibration_error']:.3f}"


def _table(title: str, rows: dict[str, dict[str, float]]) -> Iterator[str]:
    width = max(map(len, [title, *rows]))
    columns = max(rows.values(), key=len)
    yield title.ljust(width) + "".join(f"{column:>11}" for column in columns)
    for name, row in rows.items():
        cells = (f"{value:11.2f}" if isinstance(value, float) else f"{value:11,}" for value in row.values())
        yield name.ljust(width) + "".join(cells)
