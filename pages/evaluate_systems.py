"""What the Evaluate page can score: parsers, chunkers and uploaded files of predictions."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from nestnp.core.errors import NestnpError
from nestnp.core.formats import read_uploads
from nestnp.core.metrics import Pair, align
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import Entry, list_entries
from nestnp.core.workspace.predictions import predict
from nestnp.models.chunker.registry import list_chunkers
from nestnp.models.registry import get_model, list_models
from nestnp.models.seen import read_seen
from nestnp.pages.widgets import get_parser, notice

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

MOST_UPLOADS = 4
UPLOADS = "evaluate_uploads"


class System(NamedTuple):
    """A source of predictions."""

    name: str
    version: str
    predict: Callable[[Sequence[Entry]], Iterable[Sentence]]
    flat: bool = False  # it gives chunks, not trees
    folder: Path | None = None
    parser: "Parser | None" = None

    def pairs(self, entries: Sequence[Entry]) -> list[Pair]:
        return list(align([entry.sentence for entry in entries], self.predict(entries)))

    def seen(self) -> frozenset[str]:
        return read_seen(self.folder) if self.folder else frozenset()


class Upload(NamedTuple):
    digest: str
    sentences: list[Sentence]
    flat: bool


def list_systems(corpus: Corpus) -> dict[str, bool]:
    """The name of each system for this corpus, and whether it is flat."""
    return (
        {model.name: False for model in list_models()}
        | {chunker.name: True for chunker in list_chunkers()}
        | {name: upload.flat for (id, name), upload in list(_uploads().items()) if id == corpus.id}
    )


def get_system(name: str, corpus: Corpus) -> System:
    if upload := _uploads().get((corpus.id, name)):
        found = _match(corpus, upload.digest, upload.sentences)
        return System(name, upload.digest, lambda entries: [found[e.id] for e in entries], upload.flat)
    if folder := next((chunker.path for chunker in list_chunkers() if chunker.name == name), None):
        return _chunker(name, folder, folder.stat().st_mtime_ns)
    parser = get_parser(name)
    return System(
        name,
        parser.version,
        lambda entries: predict(parser, (entry.sentence for entry in entries)),
        folder=get_model(name).path,
        parser=parser,
    )


def upload_predictions(corpus: Corpus) -> None:
    """A button that adds a file of predictions to the pickers, and chooses it. Call it before them."""
    # Each attempt gets an empty form, and a success a new menu, which is closed.
    state = st.session_state.setdefault(UPLOADS, {"tried": 0, "added": 0, "problem": ""})
    with st.popover("Upload predictions", icon=":material/upload:", key=f"evaluate_upload_{state['added']}"):
        st.caption("Any corpus format, with this corpus’s sentences and words in the same order.")
        files = st.file_uploader(
            "Predictions",
            accept_multiple_files=True,
            label_visibility="collapsed",
            key=f"evaluate_files_{state['tried']}",
        )
        with st.container():
            if state["problem"]:
                notice(state["problem"], "error")
        if files:
            try:
                with st.spinner("Reading the predictions"):
                    st.session_state["model"] = _add_upload(corpus, [(f.name, f.getvalue()) for f in files])
                state.update(added=state["added"] + 1, problem="")
            except NestnpError as error:
                state["problem"] = str(error)
            state["tried"] += 1
            st.rerun()


def _add_upload(corpus: Corpus, files: list[tuple[str, bytes]]) -> str:
    """Keep the predictions if they fit the corpus, and give their name."""
    digest = hashlib.sha256(b"".join(data for _, data in files)).hexdigest()
    sentences = list(read_uploads(files))
    if all(sentence.known == "nothing" for sentence in sentences):
        raise NestnpError(f"{files[0][0]} has no trees or chunks. Upload what a parser wrote.")
    _match(corpus, digest, sentences)
    name = f"File: {files[0][0]}" + (f" and {len(files) - 1} more" if files[1:] else "")
    uploads = _uploads()
    uploads.pop((corpus.id, name), None)
    uploads[corpus.id, name] = Upload(digest, sentences, all(s.known == "minimal" for s in sentences))
    for old in list(uploads)[:-MOST_UPLOADS]:
        uploads.pop(old, None)
    return name


@st.cache_resource(show_spinner=False)
def _uploads() -> dict[tuple[int, str], Upload]:
    """By corpus and name. They last as long as the server, so that a reload or a link finds them."""
    return {}


@st.cache_resource(max_entries=MOST_UPLOADS, show_spinner=False)
def _match(corpus: Corpus, digest: str, _sentences: list[Sentence]) -> dict[int, Sentence]:
    """Each entry's prediction. A file may cover all of a corpus, or only the sentences that have gold."""
    entries = list_entries(corpus.id, state=None if len(_sentences) == corpus.size else "gold")
    ids = []

    def sentences() -> Iterable[Sentence]:
        for entry in entries:
            ids.append(entry.id)
            yield entry.sentence

    for _ in align(sentences(), _sentences):
        pass
    return dict(zip(ids, _sentences, strict=True))


@st.cache_resource(max_entries=2, show_spinner="Loading the chunker")
def _chunker(name: str, folder: Path, changed: int) -> System:
    from nestnp.models.chunker.chunker import load_chunker

    chunker = load_chunker(folder)
    version = f"{folder} {changed}"
    return System(name, version, lambda entries: chunker.stream(e.sentence for e in entries), True, folder)
