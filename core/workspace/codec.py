"""A sentence as the database holds it: its fields as compact JSON."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from pydantic_core import from_json, to_json

from nestnp.core.sentence import Phrase, Sentence, Source, Step

FIELDS = tuple(field.name for field in fields(Sentence))


def encode(sentence: Sentence, names: Iterable[str] = FIELDS) -> bytes:
    return to_json({name: getattr(sentence, name) for name in names}, fallback=lambda array: array.tolist())


def decode(data: bytes, **changes: Any) -> Sentence:
    return Sentence(**decode_fields(data) | changes)


def decode_fields(data: bytes) -> dict[str, Any]:
    record = from_json(data)
    return {name: _READERS[name](value) if name in _READERS else value for name, value in record.items()}


def _steps(steps: list[Any]) -> tuple[Step, ...]:
    return tuple(
        Step(tuple(map(tuple, segments)), tuple(pipes), rows and tuple(map(tuple, rows)), forced)
        for segments, pipes, rows, forced in steps
    )


_READERS: dict[str, Any] = {
    "phrases": lambda phrases: tuple(map(Phrase._make, phrases)),
    "offsets": lambda offsets: tuple(map(tuple, offsets)),
    "steps": _steps,
    "heads": tuple,
    "np_labels": frozenset,
    "source": lambda source: source and Source(*source),
}
