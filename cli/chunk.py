"""`nestnp chunk`: the flat chunker."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from nestnp.cli.options import (
    Changes,
    Format,
    From,
    Output,
    SkipInvalid,
    parse_changes,
    read_paths,
    warn,
    write_output,
)
from nestnp.core.formats import read_bytes, read_texts
from nestnp.core.formats.recognise import recognise
from nestnp.core.sentence import Sentence
from nestnp.core.text import Input, split_text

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
    input: Annotated[
        Input | None,
        typer.Option(
            help="Running text, a sentence on each line, or lines of words between spaces. "
            "By default a corpus is recognised by its content, and all else is running text."
        ),
    ] = None,
    format: Format = "iob2",
    output: Output = None,
    own_tags: OwnTags = False,
) -> None:
    """Find the chunks in a text or a corpus."""
    from nestnp.models.chunker.chunker import load_chunker

    chunker = load_chunker(model)
    write_output(chunker.stream(_read(path, chunker.config.language, input), own_tags), format, output)


def _read(path: Path, language: str, input: Input | None) -> Iterator[Sentence]:
    for name, document, rest in read_texts(path, on_notice=warn):
        head = next(rest, "")
        found, blocks = recognise(head.splitlines()[:100]), chain([head], rest)
        # Prose can look like brackets, or like IOB2 with bare tags: "We chose plan B".
        if input or found in (None, "brackets") or (found == "iob2" and "-" not in head):
            sentences = split_text(blocks, language, input or "text", name)
        else:
            sentences = read_bytes("".join(blocks).encode(), name)
        yield from (replace(sentence, document=sentence.document or document) for sentence in sentences)


@group.command()
def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", help="IOB2 files or treebanks.")],
    model: Model = "en-chunker",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    own_tags: OwnTags = False,
    from_: From = None,
    skip_invalid: SkipInvalid = False,
) -> None:
    """Score a chunker as conlleval does."""
    from nestnp.models.chunker.chunker import load_chunker

    scores = load_chunker(model).evaluate(read_paths(gold, from_, skip_invalid), own_tags)
    if scores.nps_only:
        warn("The gold marks only NPs, so other chunks are not scored.")
    if as_json:
        types = {label: score._asdict() for label, score in scores.by_type.items()}
        typer.echo(
            json.dumps(scores.overall._asdict() | {"accuracy": scores.accuracy, "types": types}, indent=2)
        )
        return
    width = max(map(len, ["type", *scores.by_type]))
    typer.echo(f"{'type':<{width}}{'precision':>11}{'recall':>9}{'f1':>9}{'gold':>9}{'predicted':>11}")
    for label, (precision, recall, f1, wanted, found, _) in [
        *scores.by_type.items(),
        ("all", scores.overall),
    ]:
        typer.echo(f"{label:<{width}}{precision:11.2f}{recall:9.2f}{f1:9.2f}{wanted:9,}{found:11,}")
    typer.echo(f"{scores.accuracy:.2f}% of {scores.words:,} tags are right.")
