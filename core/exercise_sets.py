"""Sets of exercises, and the file that a teacher hands out."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats import jsonl, read_string
from nestnp.core.sentence import Sentence

FORMAT, VERSION = "nestnp-exercises", 1
MAX_EXERCISES, MAX_WORDS = 50, 60


class Exercise(NamedTuple):
    answer: Sentence
    note: str = ""  # shown to the student, for instance to say which reading is meant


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

    def to_json(self) -> str:
        exercises = [
            {"note": note, "answer": jsonl.to_record(replace(answer, source=None), steps=False)}
            for answer, note in self.exercises
        ]
        fields = {"format": FORMAT, "version": VERSION, "title": self.title, "model": self.model}
        return json.dumps(fields | {"exercises": exercises}, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str, file: str = "") -> "ExerciseSet":
        try:
            if (version := _Header.model_validate_json(text).version) > VERSION:
                raise NestnpError(
                    f"It has version {version}, and this nestnp reads {VERSION}. Upgrade nestnp."
                )
            saved = _File.model_validate_json(text)
            return cls(saved.title, tuple(map(_exercise, saved.exercises)), saved.model)
        except ValidationError as error:
            first = error.errors()[0]
            detail = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
            problem = f"This is not an exercise file, or it is damaged ({detail}). Ask for a new copy."
            raise InputError(problem, file) from error
        except NestnpError as error:
            raise InputError(getattr(error, "problem", str(error)), file) from error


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


class _Header(BaseModel):
    format: Literal["nestnp-exercises"]
    version: int


class _Entry(BaseModel):
    answer: dict[str, Any]
    note: str = ""


class _File(_Header):
    title: str
    model: str = "en"
    exercises: list[_Entry]


def _exercise(entry: _Entry) -> Exercise:
    for answer in read_string(json.dumps(entry.answer), "jsonl"):
        return Exercise(answer, entry.note)
    raise NestnpError("An exercise has no words.")
