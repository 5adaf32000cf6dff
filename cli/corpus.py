"""`nestnp corpus`: what the Corpus page does with the workspace."""

import zipfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import nestnp
from nestnp.cli import options
from nestnp.cli.options import Json, Yes
from nestnp.cli.output import write_sentences
from nestnp.cli.table import print_table
from nestnp.core import formats
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats.files import path_files
from nestnp.core.formats.notices import count
from nestnp.core.text import Input

if TYPE_CHECKING:
    from nestnp.core.workspace.corpora import Corpus

commands = typer.Typer()
group = typer.Typer(help="Add, list, export and back up the workspace's corpora.", no_args_is_help=True)
commands.add_typer(group, name="corpus")

Name = Annotated[str, typer.Argument(help="A corpus of the workspace.")]
NewName = Annotated[str, typer.Option("--name", help="What to call the corpus.", show_default=False)]


@group.command()
def add(
    paths: options.Paths,
    name: NewName = "",
    from_: options.From = None,
    input: Annotated[
        Input | None,
        typer.Option(help="Parse plain text: running text (as for .txt files), lines, or lines of words."),
    ] = None,
    model: options.Model = "en",
    device: options.Device = "auto",
    skip_invalid: options.SkipInvalid = False,
) -> None:
    """Add a treebank, or plain text to be parsed. All of it is added, or none."""
    from nestnp.core.workspace import corpora
    from nestnp.core.workspace.parsing import text_sentences
    from nestnp.models.registry import get_model

    if from_ and input:
        raise NestnpError("--from is for treebanks and --input for plain text. Give only one.")
    name = name or corpora.default_name(str(paths[0].absolute()))
    if not input:
        try:
            sentences = options.read_paths(paths, from_, skip_invalid, gold=False)
            return _added(corpora.add_corpus(name, _counted(sentences)))
        except formats.NotACorpus as error:
            if from_ or not all(path.suffix.lower() == ".txt" for path in paths):
                raise NestnpError(f"{error} To add plain text, give --input text.") from None
    texts = chain.from_iterable(formats.read_texts(path, on_notice=options.warn) for path in paths)
    sentences = text_sentences(texts, get_model(model).config.language, input or "text")
    _added(corpus := corpora.add_corpus(name, _counted(sentences)))
    try:
        return parse(corpus.name, model, device)
    except NestnpError as error:
        raise NestnpError(f"{error} The text is kept: `nestnp corpus parse` goes on with it.") from None


@group.command()
def parse(name: Name, model: options.Model = "en", device: options.Device = "auto") -> None:
    """Parse the sentences that have no tree yet. A parse that was stopped goes on where it was."""
    from tqdm import tqdm

    from nestnp.core.workspace.parsing import parse_corpus

    if (corpus := named_corpus(name)).unparsed:
        with tqdm(total=corpus.unparsed, unit=" sentences", leave=False, disable=None) as bar:
            for done in parse_corpus(nestnp.load(model, device), corpus.id):
                bar.update(done)
    options.warn(f"Parsed {count(corpus.unparsed, 'sentence')}.")


@group.command("list")
def list_(as_json: Json = False) -> None:
    """List the corpora."""
    from nestnp.core.workspace.corpora import list_corpora
    from nestnp.core.workspace.demo import ensure_demo

    ensure_demo()
    rows = [(c.name, c.size, c.words, c.gold, c.unparsed, sorted(c.np_labels)) for c in list_corpora()]
    print_table(("name", "sentences", "words", "gold", "unparsed", "np_labels"), rows, as_json)


@group.command()
def rename(name: Name, new_name: str) -> None:
    """Give a corpus another name."""
    from nestnp.core.workspace.corpora import rename_corpus

    rename_corpus(named_corpus(name).id, new_name)


@group.command()
def labels(
    name: Name, labels: Annotated[list[str] | None, typer.Argument(help="Such as: NP WHNP")] = None
) -> None:
    """Choose which phrase labels count as NPs, or see which do."""
    from nestnp.core.workspace.corpora import set_np_labels
    from nestnp.core.workspace.queries import phrase_labels

    corpus = named_corpus(name)
    present = phrase_labels(corpus)
    if unknown := [label for label in labels or [] if label not in {*present, *corpus.np_labels, "NP"}]:
        raise NestnpError(f"No phrase is labelled “{unknown[0]}”. The labels are {' '.join(present)}.")
    if labels:
        corpus = set_np_labels(corpus.id, labels)
    typer.echo(f"NPs: {' '.join(sorted(corpus.np_labels))}")
    typer.echo(f"Other phrases: {' '.join(label for label in present if label not in corpus.np_labels)}")


@group.command()
def export(
    name: Name,
    format: options.Format = None,
    output: options.Output = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include model output that nobody has accepted, and unparsed text.")
    ] = False,
    steps: options.Steps = False,
) -> None:
    """Write a corpus's gold trees, with their corrections."""
    from nestnp.core.workspace.entries import list_entries

    corpus = named_corpus(name)
    if not everything and not corpus.gold:
        raise NestnpError(f"“{corpus.name}” has no gold trees. --all exports the model's.")
    if not everything and (others := corpus.size - corpus.gold):
        options.warn(f"Left out {count(others, 'sentence')} with no gold tree. --all includes them.")
    entries = list_entries(corpus.id, state=None if everything else "gold")
    write_sentences((entry.sentence for entry in entries), format, output, steps=steps)


@group.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a corpus, with its corrections."""
    from nestnp.core.workspace.corpora import delete_corpus

    corpus = named_corpus(name)
    if not yes:
        question = f"Delete “{corpus.name}”, its {count(corpus.size, 'sentence')} and their corrections?"
        typer.confirm(question, abort=True, err=True)
    delete_corpus(corpus.id)


@group.command()
def catalogue(as_json: Json = False) -> None:
    """List the open corpora that `download` can add, with their licences."""
    from nestnp.core.workspace.catalogue import catalogue

    rows = [(item.key, item.language, item.words, item.licence, item.makers) for item in catalogue().values()]
    print_table(("key", "language", "words", "licence", "credit"), rows, as_json)


@group.command()
def download(
    key: Annotated[str, typer.Argument(help="As `nestnp corpus catalogue` lists it.")],
    name: NewName = "",
    copy: Annotated[
        Path | None, typer.Option(help="Take its files from this file, folder or archive, not the network.")
    ] = None,
) -> None:
    """Add a corpus from the catalogue, checking its files' checksums."""
    from tqdm import tqdm

    from nestnp.core.workspace.catalogue import get_item, install

    item, files = get_item(key), path_files(copy) if copy else None
    with tqdm(total=1, bar_format="{percentage:3.0f}% {desc}", leave=False, disable=None) as bar:

        def show(share: float, text: str) -> None:
            bar.set_description_str(text, refresh=False)
            bar.update(share - bar.n)

        corpus = install(item, name, copy=files, progress=show, on_notice=options.warn)
    _added(corpus)
    options.warn(item.credit)


@group.command()
def backup(path: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save the whole workspace in one file: corpora, corrections, exercises and fine-tuned models."""
    from nestnp.core.workspace.backup import back_up

    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise InputError("A backup would replace this file. Name a new one, such as backup.zip.", str(path))
    back_up(path)
    options.warn(f"The workspace is saved in {path}.")


@group.command()
def restore(path: Annotated[Path, typer.Argument(help="A file from `nestnp corpus backup`.")]) -> None:
    """Put a backup in the workspace's place. The present workspace is backed up first."""
    from nestnp.core.workspace import backup

    for note in [*backup.restore(path), f"Restored {path}."]:
        options.warn(note)


def named_corpus(name: str) -> "Corpus":
    from nestnp.core.workspace.corpora import get_corpus
    from nestnp.core.workspace.demo import ensure_demo

    ensure_demo()
    return get_corpus(name)


def _is_backup(path: Path) -> bool:
    from nestnp.core.workspace.database import FILE_NAME

    return zipfile.is_zipfile(path) and zipfile.Path(path, FILE_NAME).exists()


def _counted(sentences: Iterable[nestnp.Sentence]) -> Iterable[nestnp.Sentence]:
    from tqdm import tqdm

    return tqdm(sentences, unit=" sentences", leave=False, disable=None)


def _added(corpus: "Corpus") -> None:
    options.warn(f"Added “{corpus.name}”: {count(corpus.size, 'sentence')}, {count(corpus.words, 'word')}.")
