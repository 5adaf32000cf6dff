"""`nestnp chunk`: the flat chunker."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from nestnp.cli.options import (
    Changes,
    From,
    Json,
    Output,
    SkipInvalid,
    TextInput,
    parse_changes,
    read_paths,
    warn,
)
from nestnp.cli.output import write_sentences, write_text
from nestnp.core.chunk_scores import ChunkScores
from nestnp.core.formats import OutputFormat
from nestnp.core.formats.unparsed import read_unparsed

commands = typer.Typer()
group = typer.Typer(help="Train, run and score the flat chunker.", no_args_is_help=True)
commands.add_typer(group, name="chunk")

Model = Annotated[str, typer.Option("--model", "-m", help="A chunker's name or folder.")]
OwnTags = Annotated[bool, typer.Option("--own-tags", help="Ignore the corpus's parts of speech.")]


@group.command()
def train(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="IOB2 files or treebanks.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the chunker.")],
    dev: Annotated[list[Path] | None, typer.Option(help="A dev set, scored for the card.")] = None,
    language: Annotated[str, typer.Option(help="Picks the tokeniser for raw text.")] = "en",
    epochs: Annotated[int | None, typer.Option(help="By default, 30.")] = None,
    seed: int = 0,
    changes: Changes = None,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
) -> None:
    """Train a chunker, with a part-of-speech tagger of its own."""
    from tqdm import tqdm

    from nestnp.models.chunker.config import ChunkerSettings
    from nestnp.training.chunker.train import train_chunker
    from nestnp.training.progress import Event

    named = {"language": language, "epochs": epochs, "seed": seed}
    settings = ChunkerSettings.choose(named | parse_changes(changes))
    with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", leave=False, disable=None) as bar:

        def show(event: Event) -> None:
            bar.update(event.done - bar.n)

        chunker = train_chunker(
            read_paths(paths, from_, skip_invalid),
            output,
            settings,
            dev=read_paths(dev, from_, skip_invalid) if dev else (),
            data=[path.resolve().name for path in paths],
            on_progress=show,
        )
    card, types = chunker.config.card, ", ".join(chunker.config.types)
    score = f" Dev F1: {card.scores['chunks']:.2f}." if card.scores else ""
    typer.echo(
        f"Learnt {types} from {card.sentences:,} sentences. Saved the chunker in {output}.{score}", err=True
    )


@group.command()
def tag(
    path: Annotated[Path, typer.Argument(help="A file, folder or archive; - is standard input.")] = Path("-"),
    model: Model = "en-chunker",
    input: TextInput = None,
    format: Annotated[
        OutputFormat | None,
        typer.Option("--format", "-f", help="By default, what --output's suffix says, or else iob2."),
    ] = None,
    output: Output = None,
    own_tags: OwnTags = False,
) -> None:
    """Find the chunks in a text or a corpus."""
    from nestnp.models.chunker.chunker import load_chunker

    chunker = load_chunker(model)
    sentences = read_unparsed(path, chunker.config.language, input, on_notice=warn)
    write_sentences(chunker.stream(sentences, own_tags), format, output, [path], default="iob2", quiet=True)


@group.command()
def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", help="IOB2 files or treebanks.")],
    model: Model = "en-chunker",
    as_json: Json = False,
    output: Output = None,
    own_tags: OwnTags = False,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
) -> None:
    """Score a chunker as conlleval does."""
    from nestnp.models.chunker.chunker import load_chunker

    scores = load_chunker(model).evaluate(read_paths(gold, from_, skip_invalid), own_tags)
    if scores.nps_only:
        warn("The gold marks only NPs, so other chunks are not scored.")
    write_text([_json(scores) if as_json else "\n".join(_table(scores)), "\n"], output, gold)


def _json(scores: ChunkScores) -> str:
    types = {label: score._asdict() for label, score in scores.by_type.items()}
    return json.dumps(scores.overall._asdict() | {"accuracy": scores.accuracy, "types": types}, indent=2)


def _table(scores: ChunkScores) -> Iterator[str]:
    width = max(map(len, ["type", *scores.by_type]))
    yield f"{'type':<{width}}{'precision':>11}{'recall':>9}{'f1':>9}{'gold':>9}{'predicted':>11}"
    rows = [*scores.by_type.items(), ("all", scores.overall)]
    for label, (precision, recall, f1, wanted, found, _) in rows:
        yield f"{label:<{width}}{precision:11.2f}{recall:9.2f}{f1:9.2f}{wanted:9,}{found:11,}"
    yield f"{scores.accuracy:.2f}% of {scores.words:,} tags are right."
