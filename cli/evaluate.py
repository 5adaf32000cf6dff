"""`nestnp evaluate`: score a model, or a file of predictions, against gold trees."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import nestnp
from nestnp.cli.options import Device, From, Json, Output, SkipInvalid, read_paths, warn
from nestnp.cli.output import write_text
from nestnp.core import results
from nestnp.core.errors import NestnpError
from nestnp.core.evalb import COLLINS, read_parameters
from nestnp.core.formats import decode
from nestnp.core.formats.notices import count
from nestnp.core.metrics import METRICS, Pair, SentenceScores, align, score_sentence, summarise
from nestnp.core.sentence import Sentence

commands = typer.Typer()
NOT_GOLD = (
    "The gold is a model's output that nobody has accepted. Review it on the Annotate page. "
    "To measure how far two models agree, write one's trees with --format penn."
)


@commands.command()
def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", help="Files, folders or archives.")],
    model: Annotated[str | None, typer.Option("--model", "-m", help="The model to score.")] = None,
    predicted: Annotated[
        list[Path] | None, typer.Option(help="Predictions for the same sentences, in the same order.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="A model, or predictions, to compare with by a paired bootstrap.")
    ] = None,
    as_json: Json = False,
    details: Annotated[
        bool, typer.Option("--details", help="Add error kinds, scores by genre and calibration.")
    ] = False,
    parameters: Annotated[
        Path | None, typer.Option(help="An EVALB parameter file for `brackets`. By default, Collins's.")
    ] = None,
    output: Output = None,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
    device: Device = "auto",
) -> None:
    """Score a model, or a file of predictions, against gold trees."""
    if (model is None) == (not predicted):
        raise NestnpError("Say what to score: either --model NAME or --predicted PATH.")
    settings = read_parameters(decode(parameters.read_bytes()), str(parameters)) if parameters else COLLINS
    wanted: Iterable[Sentence] = read_paths(gold, from_, skip_invalid, gold=False)
    if model or baseline:  # read first: a bad file should not show only after minutes of parsing
        wanted = list(wanted)

    def pairs(source: str | list[Path]) -> Iterator[Pair]:
        if isinstance(source, str):
            found = _parse(list(wanted), source, device)
        else:
            found = read_paths(source, None, skip_invalid, gold=False)
        return _reviewed(align(wanted, found, settings))

    before = [score_sentence(*pair, settings) for pair in pairs(_source(baseline))] if baseline else []
    scored = pairs(model or predicted or [])
    kept = [results.assess(*pair, settings) for pair in scored] if details else []
    after = [result.scores for result in kept] or [score_sentence(*pair, settings) for pair in scored]
    report: dict[str, Any] = {name: score._asdict() for name, score in summarise(after).items()}
    report |= (_comparison(before, after) if before else {}) | (_details(kept) if kept else {})
    text = json.dumps(report, indent=2) if as_json else "\n".join(_lines(report))
    inputs = [*gold, *(predicted or ()), *(Path(path) for path in (baseline, parameters) if path)]
    write_text([text, "\n"], output, inputs)


def _source(name: str) -> str | list[Path]:
    """A model's name, or else the path of predictions."""
    from nestnp.models.registry import find_model

    return [Path(name)] if Path(name).exists() and not find_model(name) else name


def _parse(sentences: list[Sentence], name: str, device: str) -> Iterator[Sentence]:
    from tqdm import tqdm

    from nestnp.models.chunker.registry import find_chunker
    from nestnp.models.registry import get_model
    from nestnp.models.seen import digest, read_seen

    if find_chunker(name):
        raise NestnpError(f"“{name}” is a flat chunker. Score it with `nestnp chunk evaluate`.")
    if sentences and all(sentence.model for sentence in sentences):
        raise NestnpError(NOT_GOLD)
    seen = read_seen(get_model(name).path)
    if seen and (known := sum(digest(sentence) in seen for sentence in sentences)):
        warn(f"{name} was trained on {known:,} of the {len(sentences):,} sentences, which raises its scores.")
    parsed = nestnp.load(name, device=device).stream(sentences)
    yield from tqdm(parsed, total=len(sentences), unit=" sentences", leave=False, disable=None)


def _reviewed(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Without the pairs whose gold is a model's output that nobody has accepted."""
    kept = unreviewed = 0
    for pair in pairs:
        if pair[0].model:
            unreviewed += 1
        else:
            kept += 1
            yield pair
    if unreviewed and not kept:
        raise NestnpError(NOT_GOLD)
    if unreviewed:
        warn(f"Left out {count(unreviewed, 'gold tree')} that a model made and nobody accepted.")


def _comparison(before: list[SentenceScores], after: list[SentenceScores]) -> dict[str, Any]:
    from nestnp.core.significance import compare

    tests = compare(before, after).items()
    return {"baseline": {name: test._asdict() | {"significant": test.significant} for name, test in tests}}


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
    if tests := report.get("baseline"):
        rows = {name: {key: t[key] for key in ("gain", "low", "high", "p")} for name, t in tests.items()}
        yield from ["", *_table("over the baseline", rows)]
        significant = ", ".join(name for name, test in tests.items() if test["significant"])
        yield f"Low and high bound a 95% interval. Significant: {significant or 'none'}."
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
        yield name.ljust(width) + "".join(_cell(column, value) for column, value in row.items())


def _cell(column: str, value: float) -> str:
    return f"{value:11.{4 if column == 'p' else 2}f}" if isinstance(value, float) else f"{value:11,}"
