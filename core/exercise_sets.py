"""Sets of exercises, and the file that a teacher hands out."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from nestnp.core.errors import NestnpError
from nestnp.core.exercise_files import VERSION, Header, reading_file
from nestnp.core.formats import jsonl, read_string
from nestnp.core.sentence import Sentence

MAX_EXERCISES, MAX_WORDS = 50, 60


class Exercise(NamedTuple):
    answer: Sentence
    note: str = ""  # shown to the student, for instance to say which reading is meant
    rival: Sentence | None = None  # the model's own parse, so that students need no model to compare with


@dataclass(frozen=True)
class ExerciseSet:
    title: str
    exercises: tuple[Exercise, ...]
    model: str = "en"  # whose score is shown beside the student's

    def __post_init__(self) -> None:
        if not self.title.strip():
            raise NestnpError("An exercise set needs a title.")
        if not 1 <= len(self.exercises) <= MAX_EXERCISES:
            raise NestnpError(f"A set holds 1 to {MAX_EXERCISES} exercises, not {len(self.exercises)}.")
        for number, exercise in enumerate(self.exercises, 1):
            if reason := unsuitable(exercise.answer):
                raise NestnpError(f"Sentence {number} cannot be an exercise. {reason}")
            if exercise.rival and exercise.rival.words != exercise.answer.words:
                raise NestnpError(f"The model’s parse of sentence {number} has other words than the answer.")

    def to_json(self) -> str:
        entries = [
            _Entry(answer=_record(answer), note=note, rival=_record(rival, steps=True) if rival else None)
            for answer, note, rival in self.exercises
        ]
        file = _File(version=VERSION, title=self.title, model=self.model, exercises=entries)
        return file.model_dump_json(exclude_none=True) + "\n"

    @classmethod
    def from_json(cls, text: str, file: str = "") -> "ExerciseSet":
        with reading_file(_File, text, file, "an exercise file") as saved:
            exercises = (
                Exercise(_sentence(entry.answer), entry.note, _sentence(entry.rival) if entry.rival else None)
                for entry in saved.exercises
            )
            return cls(saved.title, tuple(exercises), saved.model)


def with_rivals(exercises: Sequence[Exercise], parses: Iterable[Sentence]) -> tuple[Exercise, ...]:
    return tuple(exercise._replace(rival=parse) for exercise, parse in zip(exercises, parses, strict=True))


def unsuitable(sentence: Sentence) -> str | None:
    """Why a sentence cannot be an exercise, if it cannot."""
    if sentence.known not in ("tree", "nps"):
        return "Its nested NPs are not known."
    if not sentence.multiword_nps:
        return "It has no NP of two words or more."
    if len(sentence.words) > MAX_WORDS:
        return f"It has {len(sentence.words)} words, and the limit is {MAX_WORDS}."
    return None


def difficulty(sentence: Sentence) -> tuple[int, int, int]:
    """A key that sorts from easy to hard: by the depth of multiword NPs, their number and the length."""
    depth = max((np.depth for np in sentence.noun_phrases if np.end - np.start > 1), default=0)
    return depth, len(sentence.multiword_nps), len(sentence.words)


class _Entry(BaseModel):
    answer: dict[str, Any]
    note: str = ""
    rival: dict[str, Any] | None = None


class _File(Header):
    format: Literal["nestnp-exercises"] = "nestnp-exercises"
    title: str
    model: str = "en"
    exercises: list[_Entry]


def _record(sentence: Sentence, steps: bool = False) -> dict[str, Any]:
    """Without anything of the corpus that the sentence came from."""
    return jsonl.to_record(replace(sentence, source=None, document="", genre=""), steps=steps)


def _sentence(record: dict[str, Any]) -> Sentence:
    for sentence in read_string(json.dumps(record), "jsonl"):
        return sentence
    raise NestnpError("An exercise has no words.")
