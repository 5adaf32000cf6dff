"""Scoring a corpus on the Evaluate page: with progress, a way to stop, and nothing done twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from nestnp.core.chunk_results import assess_chunks
from nestnp.core.results import assess
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import list_entries
from nestnp.models.seen import digest
from nestnp.pages.evaluate_systems import System
from nestnp.pages.widgets import notice

BATCH = 128  # sentences between two moves of the progress bar
STOPPED = "evaluate_stopped"
R = TypeVar("R")  # a `Result`, or for flat systems a `ChunkResult`
T = TypeVar("T")


@dataclass(frozen=True)
class Scored(Generic[R]):
    """The results of one or two systems on the same sentences."""

    corpus: Corpus
    systems: Sequence[System]
    ids: Sequence[int]  # of the entries
    numbers: Sequence[int]  # their places in the corpus, from 1
    results: Sequence[Sequence[R]]  # for each system
    seen: int  # how many of the corpus's sentences a system was trained on
    fair: bool  # none of those is among the results
    _kept: dict[str, Any] = field(default_factory=dict)

    def once(self, work: "Callable[[Scored[R]], T]") -> T:
        """What `work` makes of these results. It is kept, so that a click costs little."""
        name = f"{work.__module__}.{work.__qualname__}"
        if name not in self._kept:
            self._kept[name] = work(self)
        kept: T = self._kept[name]
        return kept


class Row(NamedTuple):
    id: int
    number: int
    digest: str
    result: Any


@dataclass
class Run:
    """One system's way through a corpus. It outlives the script run and the session that began it."""

    position: int = 0
    rows: list[Row] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def advance(self, corpus: Corpus, system: System) -> None:
        judge = assess_chunks if system.flat else assess
        with self.lock:
            entries = list(list_entries(corpus.id, self.position, self.position + BATCH, state="gold"))
            pairs = zip(entries, system.pairs(entries), strict=True)
            self.rows += [Row(e.id, e.position + 1, digest(e.sentence), judge(*pair)) for e, pair in pairs]
            self.position += BATCH


def remaining(corpus: Corpus, systems: Sequence[System]) -> int:
    """How many sentences `score` has yet to go through."""
    if st.session_state.get(STOPPED) == _job(corpus, systems):
        return 0
    return max(0, corpus.size - min(_run(corpus, system.version).position for system in systems))


def score(corpus: Corpus, systems: Sequence[System]) -> Scored[Any]:
    """Score the gold sentences until the corpus ends or the user stops it."""
    runs, job = [_run(corpus, system.version) for system in systems], _job(corpus, systems)
    if remaining(corpus, systems):
        place = st.empty()
        with place.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.progress(0.0, "Scoring")
            st.button("Stop and show results", on_click=st.session_state.update, args=({STOPPED: job},))
        while True:
            run, system = min(zip(runs, systems, strict=True), key=lambda pair: pair[0].position)
            if run.position >= corpus.size:
                break
            done = min(len(run.rows), corpus.gold)
            bar.progress(done / corpus.gold, f"Scored {done:,} of {corpus.gold:,} sentences")
            run.advance(corpus, system)
        place.empty()
    done = min(len(run.rows) for run in runs)
    if done < corpus.gold and st.session_state.get(STOPPED) == job:
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(f"Stopped after the first {done:,} of {corpus.gold:,} sentences.", "warning")
            st.button("Score the rest", type="primary", on_click=st.session_state.pop, args=(STOPPED,))
    scored = _collect(job, done, False, corpus, systems)
    if scored.seen and _wants_seen(scored, done):
        return _collect(job, done, True, corpus, systems)
    return scored


def _wants_seen(unseen: Scored[Any], done: int) -> bool:
    """Training sentences are left out, unless the user asks for them or there are no others."""
    who = " or ".join(system.name for system in unseen.systems if system.seen())
    inflated = "so these scores show how well it learnt them, not how it does on new text."
    if not unseen.ids:
        advice = "Pick another corpus for a fair test."
        notice(f"{who} was trained on all of these sentences, {inflated} {advice}", "warning")
        return True
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container()
        wanted = st.toggle("Include them", key="seen", bind="query-params")
    with place:
        if wanted:
            notice(f"{who} was trained on {unseen.seen:,} of these {done:,} sentences, {inflated}", "warning")
        else:
            notice(f"Left out {unseen.seen:,} of the {done:,} sentences, because {who} was trained on them.")
    return wanted


def _job(corpus: Corpus, systems: Sequence[System]) -> tuple[Any, ...]:
    return corpus.id, corpus.version, *((system.name, system.version) for system in systems)


@st.cache_resource(max_entries=4, show_spinner=False)
def _collect(
    job: tuple[Any, ...], done: int, with_seen: bool, _corpus: Corpus, _systems: Sequence[System]
) -> Scored[Any]:
    runs = [_run(_corpus, system.version).rows for system in _systems]
    seen = frozenset().union(*(system.seen() for system in _systems))
    unseen = [index for index in range(done) if runs[0][index].digest not in seen]
    kept = range(done) if with_seen else unseen
    return Scored(
        _corpus,
        _systems,
        ids=[runs[0][index].id for index in kept],
        numbers=[runs[0][index].number for index in kept],
        results=[[rows[index].result for index in kept] for rows in runs],
        seen=done - len(unseen),
        fair=len(kept) == len(unseen),
    )


@st.cache_resource(max_entries=8, show_spinner=False)
def _run(corpus: Corpus, system: str) -> Run:
    return Run()
