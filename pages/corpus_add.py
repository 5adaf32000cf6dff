"""Adding a corpus on the Corpus page: a treebank, a text, or one from the catalogue."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

import streamlit as st

from nestnp.core import formats
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats.files import path_files, upload_files
from nestnp.core.formats.notices import count
from nestnp.core.sentence import Sentence
from nestnp.core.text import Input
from nestnp.core.workspace.catalogue import catalogue, install
from nestnp.core.workspace.corpora import Corpus, add_corpus, default_name, list_corpora
from nestnp.core.workspace.parsing import start_parsing, text_sentences
from nestnp.pages.links import page
from nestnp.pages.widgets import available_models, caption, friendly_errors, get_parser, literal, notice

INPUTS: dict[Input, str] = {
    "text": "Running text",
    "lines": "A sentence on each line",
    "tokens": "Lines of words between spaces",
}
REPORT = "corpus_report"
MOST_SHOWN = 200  # messages


class Files(NamedTuple):
    uploads: list[tuple[str, bytes]]
    path: Path | None

    @property
    def name(self) -> str:
        first = str(self.path.absolute()) if self.path else self.uploads[0][0] if self.uploads else ""
        return default_name(first) if first else ""


class Faulty(NestnpError):
    """Some sentences could not be read, so none were added."""

    def __init__(self, errors: list[InputError], good: int) -> None:
        self.errors, self.good = errors, good


def show() -> None:
    views = {"Treebank": _treebank, "Plain text": _text, "Catalogue": _catalogue}
    for tab, view in zip(st.tabs(list(views)), views.values(), strict=True):
        with tab, friendly_errors():
            view()


def report() -> None:
    """What the last import has to say, until it is dismissed."""
    if lines := st.session_state.get(REPORT):
        with st.container(horizontal=True, vertical_alignment="top"):
            with st.container(height=150 if len(lines) > 4 else "content", border=False):
                notice(_listed(lines), "warning")
            st.button("Dismiss", on_click=st.session_state.pop, args=(REPORT, None))


def _treebank() -> None:
    caption("Penn trees, square brackets, CoNLL-U, CoNLL-2012, OntoNotes JSON, brat, IOB2 or jsonl.")
    files = _ask_files("treebank")
    left, right = st.columns([2, 1])
    name = left.text_input("Name", key="treebank_name", placeholder=files.name) or files.name
    format = right.selectbox("Format", formats.INPUT_FORMATS, None, placeholder="Recognise it")
    skip = st.session_state.get("treebank_skip", False)
    if not (st.button("Add the treebank", type="primary") or skip):
        return
    _require(files)
    notices: list[str] = []
    try:
        corpus = add_corpus(name, _counted(_read(files, format, skip, notices)))
    except formats.NotACorpus as error:
        problem = error.problem.partition(" Name its format")[0]
        advice = "Choose its format to see what is wrong, or add it under Plain text."
        raise InputError(f"{problem} {advice}", error.file) from None
    except Faulty as faulty:
        notice(f"Nothing was added: {count(len(faulty.errors), 'sentence')} could not be read.", "error")
        st.code(_listed([str(error) for error in faulty.errors]), None, wrap_lines=True, height=120)
        if faulty.good:
            st.button(f"Add the other {count(faulty.good, 'sentence')}", key="treebank_skip")
        return
    _open(corpus, notices)


def _read(files: Files, format: str | None, skip: bool, notices: list[str]) -> Iterator[Sentence]:
    errors: list[InputError] = []
    good = 0
    if files.path:
        found = formats.read_corpus(files.path, format, on_invalid=errors.append, on_notice=notices.append)
    else:
        found = formats.read_uploads(
            files.uploads, format, on_invalid=errors.append, on_notice=notices.append
        )
    for sentence in formats.as_gold(found, notices.append):
        good += 1
        if skip or not errors:
            yield sentence
    if errors and not skip:
        raise Faulty(errors, good)
    notices += [f"Skipped {error}" for error in errors]


def _text() -> None:
    caption("The text is split into sentences at once, and parsed in the background.")
    pasted = st.text_area("Text", placeholder="Paste a text, or give files below.", height=90)
    files = _ask_files("text")
    if pasted.strip() and not files.name:
        files = Files([("Pasted text.txt", pasted.encode(errors="replace"))], None)
    columns = st.columns(3)
    name = columns[0].text_input("Name", key="text_name", placeholder=files.name) or files.name
    input = columns[1].selectbox("Layout", INPUTS, format_func=INPUTS.__getitem__)
    model = columns[2].selectbox("Model", [model.name for model in available_models()])
    if st.button("Add and parse", type="primary", disabled=not model):
        _require(files)
        parser, notices = get_parser(model), list[str]()
        if files.path:
            texts = formats.read_texts(files.path, on_notice=notices.append)
        else:
            texts = formats.read_uploaded_texts(files.uploads, on_notice=notices.append)
        corpus = add_corpus(name, _counted(text_sentences(texts, parser.config.language, input)))
        start_parsing(parser, corpus.id)
        _open(corpus, notices)


def _catalogue() -> None:
    items = catalogue()
    key = st.selectbox(
        "Open corpus", items, format_func=lambda key: f"{items[key].title} ({items[key].language})"
    )
    item = items[key]
    notice(f"{item.about} About {item.words:,} words.\nCredit: {item.makers}.\nLicence: {item.licence}.")
    with st.expander("I have a copy already"):
        files = _ask_files("copy")
    taken = {corpus.name for corpus in list_corpora()}
    name = st.text_input("Name", key="catalogue_name", placeholder=item.title) if item.title in taken else ""
    if st.button("Check and add my copy" if files.name else "Download and add", type="primary"):
        copy = path_files(files.path) if files.path else upload_files(files.uploads) or None
        bar, notices = st.empty(), list[str]()
        try:
            corpus = install(
                item,
                name,
                copy=copy,
                progress=lambda share, text: bar.progress(share, literal(text)),
                on_notice=notices.append,
            )
        finally:
            bar.empty()
        _open(corpus, notices)


def _ask_files(key: str) -> Files:
    uploads = st.file_uploader(
        "Files, or an archive. Its subfolders become genres.", accept_multiple_files=True, key=f"{key}_files"
    )
    typed = st.text_input("Or a file or folder on the computer that runs nestnp", key=f"{key}_path")
    path = typed.strip().strip("\"'")  # as file managers copy it
    if path and uploads:
        raise NestnpError("Give either uploads or a path. Remove one of them.")
    if path == "-" or "\0" in path:
        raise InputError("There is no such file or folder.", path)
    contents = [(upload.name, upload.getvalue()) for upload in uploads]
    return Files(contents, Path(os.path.expanduser(path)) if path else None)  # noqa: PTH111 (it never raises)


def _require(files: Files) -> None:
    if not files.name:
        raise NestnpError("There is nothing to add yet. Upload a file, or type a path.")


def _counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    place = st.empty()
    for number, sentence in enumerate(sentences):
        if number % 500 == 0:
            place.caption(f"Reading: {number:,} sentences so far. Closing this window cancels the import.")
        yield sentence
    place.empty()


def _open(corpus: Corpus, notices: list[str]) -> NoReturn:
    st.session_state[REPORT] = notices
    st.switch_page(page("corpus"), query_params={"corpus": str(corpus.id)})


def _listed(lines: list[str]) -> str:
    more = [f"And {len(lines) - MOST_SHOWN:,} more."] if len(lines) > MOST_SHOWN else []
    return "\n".join([*lines[:MOST_SHOWN], *more])
