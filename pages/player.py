"""The player and the diff: sentences as the browser component's data."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nestnp.core.oracle import with_steps
from nestnp.core.sentence import OTHER, Phrase, Sentence, Span
from nestnp.pages import component

if TYPE_CHECKING:
    from nestnp.models.parser import Parser

# A kind for each marked span. legend.js says what the kinds mean.
Marks = Mapping[Span, str]
Data = dict[str, Any]


@dataclass(frozen=True)
class Track:
    """One parse in the player. Gold sentences get the oracle's steps."""

    sentence: Sentence
    title: str = ""
    marks: Marks = field(default_factory=dict)
    parser: "Parser | None" = None  # with it, the player shows the string that BERT read
    chunks: Sequence[str] = ()  # a flat chunker's IOB2 tag for each word
    beyond_chunks: Collection[Span] = ()  # the NPs that no such row can express
    given: Sequence[tuple[int, int, str]] = ()  # pipes that the user chose: step, following word, tag


def player(
    *tracks: Sentence | Track,
    key: str,
    step: int | None = None,
    note: str = "",
    also: Collection[str] = (),
    passage: Sequence[Data] = (),
    position: tuple[int, int] | None = None,
    selected: Span | None = None,
    what_if: bool = False,
    address: bool = False,
    on_event: Callable[[component.Event], None] | None = None,
) -> None:
    """Replay one parse, or several of the same words together.

    It opens at `step` (from 0), or else on the finished tree. `also` names labels to show like NPs, such
    as WHNP. With `address` it is the page's main player: it keeps `?step=` and takes keys without a click.
    `position` is the sentence's index in its text, and the number of sentences there.
    Events are `{"whatif": "STEP.WORD.TAG_..."}` from what-if and `{"open": index}` from the passage.
    """
    data = _player_data(tracks, step, note, also)
    data |= {
        "passage": passage,
        "sentence": position,
        "selected": selected and _span(selected),
        "whatIf": what_if,
        "address": address,
    }
    component.mount("player", data, key=key, on_event=on_event)


def player_html(*tracks: Sentence | Track, note: str = "") -> str:
    """One HTML file with the player inside. It works offline."""
    sentence = _track(tracks[0]).sentence
    data = _player_data(tracks, 0, note, ()) | {"passage": [passage_data(sentence)], "address": True}
    return component.standalone("player", data, sentence.text[:80])


def diff_view(
    gold: Sentence,
    predicted: Sentence,
    marks: Marks,
    *,
    key: str,
    titles: tuple[str, str] = ("Gold", "Predicted"),
    note: str = "",
    meanings: Mapping[str, str] | None = None,
) -> None:
    """Two trees over the same words. Each mark goes on the tree that has that NP.

    `meanings` rewords the legend, by kind.
    """
    trees = []
    for sentence, title in zip((gold, predicted), titles, strict=True):
        tree = tree_data(sentence)
        nps = {(phrase["start"], phrase["end"]) for phrase in tree["phrases"] if phrase["np"]}
        own = {span: kind for span, kind in marks.items() if span in nps}
        trees.append(tree | {"title": title, "marks": _marks(own)})
    component.mount("diff", {"trees": trees, "note": note, "meanings": dict(meanings or {})}, key=key)


def tree_data(sentence: Sentence, also: Collection[str] = ()) -> Data:
    """A sentence as a scene for `TreeView`: one node for each span, and N or O under each word."""
    chains: dict[Span, list[str]] = {}
    confidences: dict[Span, float | None] = {}
    listed = {np.span: np.confidence for np in sentence.noun_phrases}
    conjuncts = [Phrase(*span, "NP") for span in listed.keys() - sentence.np_spans]
    for phrase in (*sentence.phrases, *sorted(conjuncts)):
        chains.setdefault(phrase.span, []).append(phrase.label)
        confidences.setdefault(phrase.span, listed.get(phrase.span, phrase.confidence))
    phrases = [
        _span(span)
        | {
            "label": "·".join(label for label in dict.fromkeys(labels) if label != OTHER) or OTHER,
            "np": span in listed or any(label in also for label in labels),
            "confidence": confidences[span],
        }
        for span, labels in chains.items()
    ]
    nouns = set(sentence.nouns)
    under = [
        "N" if word in nouns else "O" if sentence.nouns_known else "" for word in range(len(sentence.words))
    ]
    return {"words": sentence.words, "phrases": phrases, "under": under}


def passage_data(
    sentence: Sentence, also: Collection[str] = (), index: int = 0, current: bool = True
) -> Data:
    """A sentence of the running text under the player."""
    spans = {np.span for np in sentence.noun_phrases} | {p.span for p in sentence.phrases if p.label in also}
    starts, ends = zip(*sentence.offsets, strict=True)
    return {
        "index": index,
        "current": current,
        "words": [sentence.text[start:end] for start, end in sentence.offsets],
        "gaps": ["", *(sentence.text[end:start] for end, start in zip(ends, starts[1:], strict=False))],
        "nps": [_span(span) for span in sorted(spans, key=lambda span: (span[0], -span[1]))],
    }


def _player_data(
    parses: Sequence[Sentence | Track], step: int | None, note: str, also: Collection[str]
) -> Data:
    tracks = [_track(parse) for parse in parses]
    by_model = any(track.sentence.model for track in tracks)
    legend = ["NP", "R", "D", "N", "O", *(["unsure", "forced"] if by_model else [])]
    for track in tracks:
        legend += [*(["given"] if track.given else []), *track.marks.values()]
        legend += ["flat"] if track.beyond_chunks else []
    return {
        "id": "\n".join(tracks[0].sentence.words),  # the player keeps its place while this stays the same
        "tracks": [_track_data(track, also) for track in tracks],
        "step": step,
        "note": note,
        "legend": legend,
    }


def _track_data(track: Track, also: Collection[str]) -> Data:
    sentence = with_steps(track.sentence)
    data = tree_data(sentence, also)
    # A one-word phrase needs no merge: it appears when its word first takes part in one.
    built: dict[Span, int] = {}
    for number, step in enumerate(sentence.steps):
        built |= {span: number for span, _ in step.merges()}
        for pipe, tag in enumerate(step.pipes):
            for segment in step.segments[pipe : pipe + 2] if tag != "D" else ():
                built.setdefault(segment, number)
    for phrase in data["phrases"]:
        phrase["step"] = built.get((phrase["start"], phrase["end"]), len(sentence.steps))
    steps = [
        {
            "cuts": [0, *(end for _, end in step.segments)],
            "pipes": step.pipes,
            "probabilities": step.probabilities
            and [[round(p, 5) for p in row] for row in step.probabilities],
            "forced": step.forced,
            "read": track.parser and track.parser.read_at(sentence, step),
        }
        for step in sentence.steps
    ]
    row = {"title": "Flat chunks (IOB2)", "cells": track.chunks} if track.chunks else None
    marks = _marks(track.marks) + _marks(dict.fromkeys(track.beyond_chunks, "flat"))
    extras = {"title": track.title, "marks": marks, "given": track.given, "row": row}
    return data | extras | {"steps": steps, "depth": sentence.depth}


def _track(parse: Sentence | Track) -> Track:
    return parse if isinstance(parse, Track) else Track(parse)


def _marks(marks: Marks) -> list[Data]:
    return [_span(span) | {"kind": kind} for span, kind in sorted(marks.items())]


def _span(span: Span) -> Data:
    return {"start": span[0], "end": span[1]}
