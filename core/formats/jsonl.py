"""One JSON record for each sentence. Nothing is lost."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from nestnp.core.errors import InputError
from nestnp.core.sentence import TAGS, Phrase, Sentence, Source, Step

# Keys that are left out when they have these values.
OPTIONAL = {
    "tags": (),
    "heads": (),
    "document": "",
    "genre": "",
    "start": 0,
    "model": "",
    "known": "tree",
    "nouns_known": True,
}


def to_record(sentence: Sentence, steps: bool = True) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": sentence.id,
        "text": sentence.text,
        "words": list(sentence.words),
        "offsets": [list(span) for span in sentence.offsets],
        "nouns": list(sentence.nouns),
        "phrases": [_phrase_record(phrase) for phrase in sentence.phrases],
    }
    for key, default in OPTIONAL.items():
        if (value := getattr(sentence, key)) != default:
            record[key] = list(value) if isinstance(value, tuple) else value
    if sentence.np_labels != {"NP"}:
        record["np_labels"] = sorted(sentence.np_labels)
    if sentence.source:
        record["source"] = sentence.source._asdict()
    if steps:
        record["steps"] = [_step_record(step) for step in sentence.steps]
    return record


def _phrase_record(phrase: Phrase) -> dict[str, Any]:
    start, end, label, confidence = phrase
    record = {"start": start, "end": end, "label": label}
    return record if confidence is None else record | {"confidence": float(confidence)}


def _step_record(step: Step) -> dict[str, Any]:
    record: dict[str, Any] = {"segments": [list(span) for span in step.segments], "pipes": list(step.pipes)}
    if step.probabilities is not None:
        record["probabilities"] = [
            dict(zip(TAGS, map(float, row), strict=True)) for row in step.probabilities
        ]
    if step.probabilities is not None or step.forced:
        record["forced"] = step.forced
    return record


def from_record(record: dict[str, Any]) -> Sentence:
    """The sentence of a well-formed record. `read` checks the records of files first."""
    fields = {key: record[key] for key in OPTIONAL if key in record}
    fields.setdefault("known", "tree" if "phrases" in record else "nothing")
    fields.setdefault("nouns_known", "nouns" in record)
    return Sentence(
        words=record["words"],
        phrases=tuple(
            Phrase(p["start"], p["end"], p["label"], p.get("confidence")) for p in record.get("phrases", ())
        ),
        nouns=record.get("nouns", ()),
        text=record.get("text", ""),
        offsets=tuple(map(tuple, record.get("offsets", ()))),
        id=str(record.get("id", 1)),
        steps=tuple(map(_step, record.get("steps", ()))),
        np_labels=frozenset(record.get("np_labels", ["NP"])),
        source=Source(**record["source"]) if "source" in record else None,
        **fields | {"heads": tuple(record.get("heads", ()))},
    )


def _step(record: dict[str, Any]) -> Step:
    rows = record.get("probabilities")
    probabilities = None if rows is None else tuple(tuple(row[tag] for tag in TAGS) for row in rows)
    return Step(
        tuple(map(tuple, record["segments"])),
        tuple(record["pipes"]),
        probabilities,
        record.get("forced", False),
    )


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield from_record(json.loads(line))
            except (ValueError, KeyError, TypeError) as error:
                yield InputError(str(error), file, number)


def write(sentences: Iterable[Sentence], steps: bool = False) -> Iterator[str]:
    for sentence in sentences:
        yield json.dumps(to_record(sentence, steps), ensure_ascii=False) + "\n"
