"""What the Evaluate page scores, and the scoring itself, which keeps what it has done."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from nestnp.core.formats import read_uploads
from nestnp.core.metrics import Pair, align
from nestnp.core.results import Result, assess
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import Entry, list_entries
from nestnp.core.workspace.predictions import predict
from nestnp.models.registry import list_models
from nestnp.pages.widgets import friendly_errors, get_parser, notice

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

BATCH = 128  # sentences between two moves of the progress bar
UPLOADS = "evaluate_uploads"
STOPPED = "evaluate_stopped"


class System(NamedTuple):
    """A source of predictions: a model, or an uploaded file."""

    name: str
    version: str
    predict: Callable[[Sequence[Entry]], Iterable[Sentence]]
    parser: "Parser | None" = None

    def pairs(self, entries: Sequence[Entry]) -> list[Pair]:
        return list(align([entry.sentence for entry in entries], self.predict(entries)))


class Upload(NamedTuple):
    digest: str
    sentences: list[Sentence]


class Scored(NamedTuple):
    """The results of one or two systems on the same sentences."""

    corpus: Corpus
    systems: Sequence[System]
    ids: Sequence[int]  # of the entries
    numbers: Sequence[int]  # their places in the corpus, from 1
    results: Sequence[Sequence[Result]]  # for each system


@dataclass
class Run:
    """One system's way through a corpus. It outlives the script run and the session that began it."""

    position: int = 0
    rows: list[tuple[int, int, Result]] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def advance(self, corpus: Corpus, system: System) -> None:
        with self.lock:
            entries = list(list_entries(corpus.id, self.position, self.position + BATCH, state="gold"))
            pairs = zip(entries, system.pairs(entries), strict=True)
            self.rows += [(entry.id, entry.position + 1, assess(*pair)) for entry, pair in pairs]
            self.position += BATCH


def system_names() -> list[str]:
    return [*(model.name for model in list_models()), *st.session_state.get(UPLOADS, {})]


def get_system(name: str, corpus: Corpus) -> System:
    if upload := st.session_state.get(UPLOADS, {}).get(name):
        found = _match(corpus.id, corpus.version, upload.digest, corpus, upload.sentences)
        return System(name, upload.digest, lambda entries: [found[entry.id] for entry in entries])
    parser = get_parser(name)
    return System(
        name, parser.version, lambda entries: predict(parser, (e.sentence for e in entries)), parser
    )


def upload_predictions() -> None:
    """A button that adds a file of predictions to the pickers, and chooses it. Call it before them."""
    with st.popover("Upload predictions", icon=":material/upload:"):
        st.caption("Any corpus format, with the corpus’s sentences and words in the same order.")
        files = st.file_uploader("Predictions", accept_multiple_files=True, label_visibility="collapsed")
        uploads = st.session_state.setdefault(UPLOADS, {})
        contents = [(file.name, file.getvalue()) for file in files]
        digest = hashlib.sha256(b"".join(data for _, data in contents)).hexdigest()
        name = "File: " + ", ".join(name for name, _ in contents)
        if contents and (name not in uploads or uploads[name].digest != digest):
            with friendly_errors():
                uploads[name] = Upload(digest, list(read_uploads(contents, on_notice=notice)))
                st.session_state["model"] = name


def score(corpus: Corpus, systems: Sequence[System]) -> Scored:
    """Score until the corpus ends or the user stops it."""
    runs = [_run(corpus.id, corpus.version, system.version) for system in systems]
    job = (corpus.id, [system.version for system in systems])
    if st.session_state.get(STOPPED) != job and min(run.position for run in runs) < corpus.size:
        place = st.empty()
        with place.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.progress(0.0, "Scoring")
            st.button("Stop and show results", on_click=st.session_state.update, args=({STOPPED: job},))
        while True:
            run, system = min(zip(runs, systems, strict=True), key=lambda pair: pair[0].position)
            if run.position >= corpus.size:
                break
            bar.progress(
                len(run.rows) / corpus.gold, f"Scored {len(run.rows):,} of {corpus.gold:,} sentences"
            )
            run.advance(corpus, system)
        place.empty()
    done = min(len(run.rows) for run in runs)
    if done < corpus.gold and st.session_state.get(STOPPED) == job:
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(
                f"Stopped. These figures cover the first {done:,} of {corpus.gold:,} sentences.", "warning"
            )
            st.button("Score the rest", type="primary", on_click=st.session_state.pop, args=(STOPPED,))
    rows = runs[0].rows[:done]
    results = [[result for *_, result in run.rows[:done]] for run in runs]
    return Scored(corpus, systems, [row[0] for row in rows], [row[1] for row in rows], results)


@st.cache_resource(max_entries=8, show_spinner=False)
def _run(corpus: int, version: int, system: str) -> Run:
    return Run()


@st.cache_resource(max_entries=4, show_spinner="Matching the predictions to the corpus")
def _match(
    corpus: int, version: int, digest: str, _corpus: Corpus, _sentences: list[Sentence]
) -> dict[int, Sentence]:
    """Each entry's prediction. A file may cover all of a corpus, or only the sentences that have gold."""
    entries = list(list_entries(corpus, state=None if len(_sentences) == _corpus.size else "gold"))
    for _ in align((entry.sentence for entry in entries), _sentences):
        pass
    return {entry.id: sentence for entry, sentence in zip(entries, _sentences, strict=True)}
