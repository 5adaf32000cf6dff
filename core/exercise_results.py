"""A class's results on one exercise set, as rows for tables and CSV."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from nestnp.core.exercise_sets import Exercise
from nestnp.core.exercises import Attempt
from nestnp.core.formats.table import csv_bytes
from nestnp.core.metrics import Counts, align, score_sentence, total
from nestnp.core.sentence import Sentence

Row = dict[str, object]


class Student(NamedTuple):
    name: str
    attempts: Sequence[Attempt]  # one for each exercise
    token: str = ""


def score(attempts: Iterable[Attempt]) -> float | None:
    """`multiword` F1 over the finished exercises."""
    counts = [attempt.counts for attempt in attempts if attempt.done]
    return round(total(counts).score.f1, 1) if counts else None


def rival_counts(exercises: Iterable[Exercise]) -> list[Counts]:
    """The model's `multiword` counts on each exercise that has its parse."""
    known: list[tuple[Sentence, Sentence]] = [(e.answer, e.rival) for e in exercises if e.rival]
    pairs = align((answer for answer, _ in known), (rival for _, rival in known))
    return [score_sentence(*pair).multiword for pair in pairs]


def student_rows(students: Sequence[Student]) -> list[Row]:
    return [
        {
            "Student": name,
            "Finished": sum(attempt.done for attempt in attempts),
            "Score": score(attempts),
            "Wrong tries": sum(len(attempt.mistakes) for attempt in attempts),
            "Hints": sum(attempt.hints for attempt in attempts),
            **{f"Exercise {number}": score([attempt]) for number, attempt in enumerate(attempts, 1)},
        }
        for name, attempts, _ in students
    ]


def hardest_rows(students: Sequence[Student]) -> list[Row]:
    """The exercises that anyone has started: the lowest score first, then the most wrong tries."""
    rows = []
    for number, attempts in enumerate(zip(*(student.attempts for student in students), strict=True), 1):
        if started := [attempt for attempt in attempts if attempt.moves]:
            tries = fmean(len(attempt.mistakes) for attempt in started)
            mistakes = Counter(reason for attempt in started for reason in dict.fromkeys(attempt.mistakes))
            row: Row = {
                "Exercise": number,
                "Sentence": started[0].answer.text,
                "Started": len(started),
                "Finished": sum(attempt.done for attempt in started),
                "Score": score(started),
                "Wrong tries each": round(tries, 1),
                "Commonest mistake": next((f"{n} × {reason}" for reason, n in mistakes.most_common(1)), ""),
            }
            # One that no one has finished is hard only if someone has gone wrong in it.
            rank = score(started) if row["Finished"] else 0 if tries else 100
            rows.append(((rank, -tries, number), row))
    return [row for _, row in sorted(rows)]


def results_csv(students: Sequence[Student]) -> bytes:
    rows = student_rows(students)
    return csv_bytes((list(row.values()) for row in rows), list(rows[0]) if rows else ())
