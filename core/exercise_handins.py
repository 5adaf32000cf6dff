"""The file in which a student who works on their own computer hands in their answers."""

import hashlib
import json
from typing import Annotated, Literal

from pydantic import Field

from nestnp.core.errors import NestnpError
from nestnp.core.exercise_files import Header, reading_file
from nestnp.core.exercise_results import Student
from nestnp.core.exercise_sets import ExerciseSet
from nestnp.core.exercises import Attempt

MAX_MOVES = 2_000  # in one exercise


class _File(Header):
    format: Literal["nestnp-answers"] = "nestnp-answers"
    title: str
    exercises: str  # a digest of the set
    student: str  # a digest of their token, so that a later file replaces an earlier one
    name: str
    moves: list[Annotated[list[str], Field(max_length=MAX_MOVES)]]


def write_handin(exercise_set: ExerciseSet, student: Student) -> str:
    """The moves and no scores: the teacher's copy of the set judges them again."""
    file = _File(
        version=1,
        title=exercise_set.title,
        exercises=_fingerprint(exercise_set),
        student=_digest(student.token),
        name=student.name,
        moves=[attempt.moves for attempt in student.attempts],
    )
    return file.model_dump_json() + "\n"


def read_handin(exercise_set: ExerciseSet, text: str, file: str = "") -> Student:
    """The student gets a token that no browser can have, so a file never touches work done in class."""
    with reading_file(_File, text, file, "a student’s answers file") as saved:
        if saved.exercises != _fingerprint(exercise_set) or len(saved.moves) != len(exercise_set.exercises):
            raise NestnpError(f"These answers are for another set, “{saved.title}”. Choose that set first.")
        pairs = zip(exercise_set.exercises, saved.moves, strict=True)
        attempts = [Attempt(exercise.answer, moves) for exercise, moves in pairs]
        return Student(saved.name, attempts, f"file-{_digest(saved.student)}")


def _fingerprint(exercise_set: ExerciseSet) -> str:
    answers = (exercise.answer for exercise in exercise_set.exercises)
    return _digest(json.dumps([(answer.words, sorted(answer.multiword_nps)) for answer in answers]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
