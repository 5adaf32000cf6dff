"""What the Parse page's player shows of one sentence: its parse, a what-if, a rival and the flat chunks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from nestnp.core.chunks import inexpressible_nps, iob2_tags
from nestnp.core.merge import Constraints
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import Sentence, Span
from nestnp.pages.parse_request import Given
from nestnp.pages.parse_text import is_typed
from nestnp.pages.player import Track

if TYPE_CHECKING:
    from nestnp.models.chunker.chunker import Chunker
    from nestnp.models.parser import Parser

MOST_QUOTED = 3


class Replay(NamedTuple):
    tracks: tuple[Track, ...]
    note: str = ""
    other: Sentence | None = None  # the tree that the first one is set against
    titles: tuple[str, str] = ("", "")  # of that tree, then of the first

    @property
    def sentence(self) -> Sentence:
        return self.tracks[0].sentence


def replay(sentence: Sentence, parser: "Parser", given: Sequence[Given] = ()) -> Replay:
    """The model's parse with the user's pipes, or the oracle's steps of a tree that was typed."""
    if is_typed(sentence):
        return _typed(sentence, parser)
    own = parser.reparse(sentence)
    pipes = {(step, word): tag for step, word, tag in given}
    changed = parser.reparse(sentence, Constraints(pipes=pipes)) if pipes else own
    # A link may name pipes that this parse never has.
    present = {(number, start) for number, step in enumerate(changed.steps) for start, _ in step.segments[1:]}
    if not (given := [choice for choice in given if choice[:2] in present]):
        return Replay((Track(own, parser=parser),))
    new, lost = _only_in(changed, own), _only_in(own, changed)
    marks = dict.fromkeys(new, "new") | dict.fromkeys(lost, "lost")
    changes = [f"{name}: {_quote(own, spans)}." for name, spans in (("New", new), ("Lost", lost)) if spans]
    step, word, tag = given[-1]
    note = f"What if the pipe before “{own.words[word]}” were {tag} at step {step + 1}? "
    note += " ".join(changes) or "The same noun phrases come out."
    track = Track(changed, marks=marks, parser=parser, given=given)
    return Replay((track,), note, own, (parser.name, "What if"))


def with_rival(shown: Replay, rival: "Parser") -> Replay:
    """Add a second model. Each tree has the NPs marked that the other lacks."""
    first, parse = shown.tracks[0], rival.reparse(shown.sentence)
    title = "Your tree" if is_typed(first.sentence) else first.sentence.model
    ours, theirs = _only_in(first.sentence, parse), _only_in(parse, first.sentence)
    tracks = (
        replace(first, title=title, marks=dict.fromkeys(ours, "differs") | dict(first.marks)),
        Track(parse, rival.name, dict.fromkeys(theirs, "differs"), rival),
    )
    if shown.other:
        return shown._replace(tracks=tracks)
    count = len(ours) + len(theirs)
    verdict = (
        f"The two trees differ in {count} noun phrase{'s' * (count > 1)}."
        if count
        else "Both trees have the same noun phrases."
    )
    return Replay(tracks, f"{shown.note} {verdict}".strip(), parse, (rival.name, title))


def with_chunks(shown: Replay, chunker: Path) -> Replay:
    """Add the chunker's IOB2 row, and mark the NPs that no such row can hold."""
    first, sentence = shown.tracks[0], shown.sentence
    chunked = _load_chunker(chunker, chunker.stat().st_mtime_ns).chunk(sentence, own_tags=True)
    first = replace(first, chunks=iob2_tags(chunked), beyond_chunks=inexpressible_nps(sentence))
    return shown._replace(tracks=(first, *shown.tracks[1:]))


def _typed(sentence: Sentence, parser: "Parser") -> Replay:
    if sentence.known == "tree":
        return Replay((Track(with_steps(sentence)),), "Your tree, with the oracle’s steps.")
    required = Constraints(np=sentence.np_spans, only_these_nps=sentence.known == "nps")
    filled = replace(parser.reparse(sentence, required), model="")
    return Replay((Track(filled, parser=parser),), f"Your noun phrases, with the rest from {parser.name}.")


def _only_in(sentence: Sentence, other: Sentence) -> list[Span]:
    theirs = {np.span for np in other.noun_phrases}
    return [np.span for np in sentence.noun_phrases if np.span not in theirs]


def _quote(sentence: Sentence, spans: Sequence[Span]) -> str:
    def short(span: Span) -> str:
        start, end = span
        if end - start <= 8:
            return sentence.text_of(span)
        return f"{sentence.text_of((start, start + 4))} … {sentence.text_of((end - 3, end))}"

    more = f" and {len(spans) - MOST_QUOTED} more" if len(spans) > MOST_QUOTED else ""
    return ", ".join(f"“{short(span)}”" for span in spans[:MOST_QUOTED]) + more


@st.cache_resource(max_entries=2, show_spinner="Loading the chunker")
def _load_chunker(path: Path, changed: int) -> "Chunker":
    from nestnp.models.chunker.chunker import load_chunker

    return load_chunker(path)
