"""Exercise sets, students and their moves. A student is a secret token; their name is only a label."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count

from nestnp.core.errors import NestnpError
from nestnp.core.exercise_examples import practice_set
from nestnp.core.exercise_results import Student
from nestnp.core.exercise_sets import ExerciseSet
from nestnp.core.exercises import Attempt
from nestnp.core.workspace.database import reading, transaction

PRACTICE = "practice"  # the id of the built-in set
MAX_NAME = 60

_read_set = lru_cache(32)(ExerciseSet.from_json)


def add_set(exercise_set: ExerciseSet) -> str:
    """Save a set and return its id. A set never changes, so its results always belong to it."""
    set_id = secrets.token_hex(6)
    with transaction() as db:
        row = (set_id, exercise_set.title, exercise_set.to_json())
        db.execute("INSERT INTO exercise_sets VALUES (?, ?, ?)", row)
    return set_id


def find_set(exercise_set: ExerciseSet) -> str | None:
    """The id of an equal set, so that opening a file again leads back to the work done on it."""
    with reading() as db:
        row = db.execute("SELECT id FROM exercise_sets WHERE file = ?", (exercise_set.to_json(),)).fetchone()
    return row[0] if row else None


def list_sets() -> dict[str, str]:
    """The title of each saved set, by id, newest first. A repeated title gets a number."""
    with reading() as db:
        titles = _numbered(db.execute("SELECT id, title FROM exercise_sets ORDER BY rowid"))
    return dict(reversed(titles.items()))


def get_set(set_id: str) -> ExerciseSet:
    if set_id == PRACTICE:
        return practice_set()
    with reading() as db:
        row = db.execute("SELECT file FROM exercise_sets WHERE id = ?", (set_id,)).fetchone()
    if not row:
        raise NestnpError("This exercise set is not here. It may have been deleted: ask for a new link.")
    return _read_set(row[0])


def delete_set(set_id: str) -> None:
    """Delete a set and its results, and forget the students who have no other work."""
    with transaction() as db:
        db.execute(
            """DELETE FROM students WHERE token IN (
                SELECT student FROM exercise_moves WHERE exercise_set = :id
                EXCEPT SELECT student FROM exercise_moves WHERE exercise_set != :id)""",
            {"id": set_id},
        )
        db.execute("DELETE FROM exercise_moves WHERE exercise_set = ?", (set_id,))
        db.execute("DELETE FROM exercise_sets WHERE id = ?", (set_id,))


def name_student(token: str, name: str) -> None:
    name = " ".join(name.split())
    if not 1 <= len(name) <= MAX_NAME:
        raise NestnpError(f"Give a name of at most {MAX_NAME} characters.")
    with transaction() as db:
        db.execute("INSERT INTO students VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2", (token, name))


def student_name(token: str) -> str | None:
    with reading() as db:
        row = db.execute("SELECT name FROM students WHERE token = ?", (token,)).fetchone()
    return row[0] if row else None


def load_attempts(set_id: str, token: str) -> list[Attempt]:
    """One student's attempt at each exercise of a set."""
    moves = defaultdict(list)
    with reading() as db:
        exercises = get_set(set_id).exercises
        query = (
            "SELECT exercise, move FROM exercise_moves WHERE exercise_set = ? AND student = ? ORDER BY number"
        )
        for exercise, move in db.execute(query, (set_id, token)):
            moves[exercise].append(move)
    return [Attempt(exercise.answer, moves[index]) for index, exercise in enumerate(exercises)]


def save_move(set_id: str, token: str, exercise: int, number: int, move: str) -> None:
    """Play a move after `number` others. A late one, from a double click or an old tab, is dropped."""
    key = (set_id, token, exercise)
    with transaction() as db:
        query = """SELECT move FROM exercise_moves
            WHERE exercise_set = ? AND student = ? AND exercise = ? ORDER BY number"""
        moves = [earlier for (earlier,) in db.execute(query, key)]
        if number == len(moves):
            Attempt(get_set(set_id).exercises[exercise].answer, moves).play(move)  # refuses what is no move
            db.execute("INSERT INTO exercise_moves VALUES (?, ?, ?, ?, ?)", (*key, number, move))


def restart_practice(token: str, exercise: int) -> None:
    """Only practice can be done again: in a teacher's set the first attempt counts."""
    with transaction() as db:
        query = "DELETE FROM exercise_moves WHERE exercise_set = ? AND student = ? AND exercise = ?"
        db.execute(query, (PRACTICE, token, exercise))


def load_class(set_id: str) -> list[Student]:
    """Everyone who has made a move in a set, by name. For the teacher's eyes only."""
    with reading() as db:
        query = """SELECT token, name FROM students
            WHERE token IN (SELECT student FROM exercise_moves WHERE exercise_set = ?) ORDER BY rowid"""
        names = _numbered(db.execute(query, (set_id,)))
    students = [Student(name, load_attempts(set_id, token), token) for token, name in names.items()]
    return sorted(students, key=lambda student: student.name.casefold())


def add_handin(set_id: str, student: Student) -> None:
    """Take in answers from a file. Moves are only ever added, so an older file loses no work."""
    rows = [
        (set_id, student.token, exercise, number, move)
        for exercise, attempt in enumerate(student.attempts)
        for number, move in enumerate(attempt.moves)
    ]
    if not rows:
        raise NestnpError(f"The file from {student.name} holds no answers yet.")
    with transaction() as db:
        for earlier, later in zip(load_attempts(set_id, student.token), student.attempts, strict=True):
            if any(old != new for old, new in zip(earlier.moves, later.moves, strict=False)):
                raise NestnpError(
                    f"{student.name} handed in different answers before. Remove that student to take these."
                )
        name_student(student.token, student.name)
        db.executemany("INSERT OR IGNORE INTO exercise_moves VALUES (?, ?, ?, ?, ?)", rows)


def remove_student(set_id: str, token: str) -> None:
    """Delete one student's answers to a set, so that they can start it again."""
    with transaction() as db:
        db.execute("DELETE FROM exercise_moves WHERE exercise_set = ? AND student = ?", (set_id, token))


def _numbered(rows: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Names by key. A repeated name gets a number."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for key, name in rows:
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        names[key] = next(candidate for candidate in candidates if candidate not in taken)
        taken.add(names[key])
    return names
