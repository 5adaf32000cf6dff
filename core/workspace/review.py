"""The annotation queue: which sentences are accepted, skipped or flagged, and which comes next."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nestnp.core.annotation.assist import doubt
from nestnp.core.batches import batched
from nestnp.core.workspace.database import reading, transaction
from nestnp.core.workspace.entries import Entry, get_entries
from nestnp.core.workspace.predictions import Model, predict

Queue = Literal["order", "unsure", "flagged", "commented", "skipped", "drafts", "disputed"]

MEMBERS: dict[Queue, str] = {
    "order": "true",
    "unsure": "true",
    "flagged": "flagged",
    "commented": "commented",
    "skipped": "skipped",
    "drafts": "drafted",
    "disputed": "conflicts OR s.id IN (SELECT sentence FROM versions WHERE settled IS NULL)",
}
TO_DO = "NOT coalesce(accepted OR skipped, false)"


class Review(NamedTuple):
    """One sentence's marks, or their sums over a corpus."""

    accepted: int = 0
    skipped: int = 0
    flagged: int = 0
    drafted: int = 0


def mark(entry: int, **marks: int) -> None:
    with transaction() as db:
        db.execute("INSERT OR IGNORE INTO reviews (sentence) VALUES (?)", (entry,))
        sql = f"UPDATE reviews SET {', '.join(f'{name} = ?' for name in marks)} WHERE sentence = ?"
        db.execute(sql, (*marks.values(), entry))


def review_of(entry: int) -> Review:
    with reading() as db:
        sql = f"SELECT {', '.join(Review._fields)} FROM reviews WHERE sentence = ?"
        return Review(*db.execute(sql, (entry,)).fetchone() or ())


def progress(corpus: int) -> Review:
    sql = f"""SELECT {", ".join(f"total({name})" for name in Review._fields)}
        FROM reviews CROSS JOIN sentences ON id = sentence WHERE corpus = ? AND position >= 0"""
    with reading() as db:
        return Review(*map(int, db.execute(sql, (corpus,)).fetchone()))


def following(
    corpus: int, queue: Queue, entry: Entry | None, step: int = 1, *, to_do: bool = False
) -> int | None:
    """The id of the queue's next sentence (or with step -1 its previous one), round the end if need be.

    `to_do` passes over what is accepted or skipped, except in the queues that collect such sentences.
    """
    # Sentences that were split or joined since the ranking come first.
    keys = ["-coalesce(doubt, 1e9)", "position"] if queue == "unsure" else ["position"]
    tables = "sentences s LEFT JOIN reviews r ON r.sentence = s.id LEFT JOIN doubts d ON d.sentence = s.id"
    members = TO_DO if to_do and MEMBERS[queue] == "true" else MEMBERS[queue]
    order = ", ".join(f"{key} {'ASC' if step > 0 else 'DESC'}" for key in keys)
    key = ", ".join(keys)
    beyond = f"({key}) {'>' if step > 0 else '<'} (SELECT {key} FROM {tables} WHERE s.id = ?2)"
    with reading() as db:
        for where in (beyond, "s.id != ?2") if entry else ("s.id != ?2",):
            sql = f"""SELECT s.id FROM {tables} WHERE corpus = ?1 AND position >= 0
                AND ({members}) AND {where} ORDER BY {order} LIMIT 1"""
            if row := db.execute(sql, (corpus, entry.id if entry else 0)).fetchone():
                return row[0]
    return None


def unranked(corpus: int, version: str) -> list[int]:
    sql = """SELECT id FROM sentences LEFT JOIN doubts ON sentence = id
        WHERE corpus = ? AND position >= 0 AND model IS NOT ? ORDER BY position"""
    with reading() as db:
        return [id for (id,) in db.execute(sql, (corpus, version))]


def rank(model: Model, corpus: int) -> Iterator[float]:
    """Note how unsure the model is of each sentence, saving as it goes. Yields the share that is done."""
    ids, done = unranked(corpus, model.version), 0
    for batch in batched(ids, 64):
        entries = get_entries(batch)
        parses = predict(model, (entry.sentence for entry in entries))
        rows = [(model.version, doubt(tree), entry.id) for entry, tree in zip(entries, parses, strict=True)]
        with transaction() as db:
            db.executemany("INSERT OR REPLACE INTO doubts SELECT id, ?, ? FROM sentences WHERE id = ?", rows)
        done += len(batch)
        yield done / len(ids)
