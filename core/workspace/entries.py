"""A corpus's sentences: each has an original and, once a person has edited or accepted it, a gold tree."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.codec import decode, decode_fields, encode
from nestnp.core.workspace.database import reading, transaction

State = Literal["text", "model", "gold"]  # words alone, unreviewed model output, or people's annotation


class NotFound(NestnpError):
    """A corpus or a sentence that is not in the workspace, or no longer."""


class Conflict(NestnpError):
    """A sentence changed after it was read. Nothing was saved."""

    def __init__(self) -> None:
        super().__init__("This sentence was changed elsewhere after you opened it.")


@dataclass(frozen=True)
class Entry:
    original: Sentence  # imported gold, plain text, or a model's output
    edited: Sentence | None = None  # a person's version
    id: int = 0  # unique in the workspace and never reused; 0 until it is stored
    corpus: int = 0
    position: int = 0
    revision: int = 0

    @property
    def sentence(self) -> Sentence:
        """The best tree there is, which may be unreviewed model output."""
        return self.edited or self.original

    @property
    def state(self) -> State:
        return state_of(self.sentence)

    @property
    def gold(self) -> Sentence | None:
        return self.sentence if self.state == "gold" else None


def state_of(sentence: Sentence) -> State:
    return "model" if sentence.model else "text" if sentence.known == "nothing" else "gold"


def gold_sentences(corpus: int) -> Iterator[Sentence]:
    """What people have annotated or accepted, in order: all that may be scored or exported as gold."""
    return (entry.sentence for entry in list_entries(corpus, state="gold"))


def list_entries(
    corpus: int, start: int = 0, stop: int | None = None, *, state: State | None = None
) -> Iterator[Entry]:
    """The entries from position `start` to before `stop`, lazily. Any range takes the same time to find."""
    where = "corpus = ? AND position >= ? AND position < ? AND state = coalesce(?, state) ORDER BY position"
    return _select(where, corpus, start, 2**62 if stop is None else stop, state)


def get_entries(ids: Sequence[int]) -> list[Entry]:
    """The entries with these ids, in this order. Those that no longer exist are left out."""
    where = "s.id IN (SELECT value FROM json_each(?)) AND position IS NOT NULL"
    found = {entry.id: entry for entry in _select(where, json.dumps(list(map(int, ids))))}
    return [found[id] for id in ids if id in found]


def get_entry(id: int) -> Entry:
    if found := get_entries([id]):
        return found[0]
    raise NotFound(f"There is no sentence {id}. It may have been deleted, or joined to the one before it.")


def save_gold(entry: Entry, gold: Sentence | None) -> Entry:
    """Make this a person's version of the entry, or with None go back to the original."""
    return splice([entry], [replace(entry, edited=gold)])[0]


def splice(old: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
    """Put `new` in the place of the neighbouring entries `old`: an edit, a split, a join or their undoing.

    A new entry keeps its id if it has one. An old one that is left out is hidden and can be put back.
    Raises Conflict if one of `old` has been edited since it was read.
    """
    corpus, old_ids = old[0].corpus, [entry.id for entry in old]
    with transaction() as db:
        first = _check_unchanged(db, old)
        version = touch(db, corpus)
        _count(db, corpus, old_ids, -1)
        db.executemany("UPDATE sentences SET position = NULL WHERE id = ?", zip(old_ids))
        if shift := len(new) - len(old):
            sql = "UPDATE sentences SET position = position + ? WHERE corpus = ? AND position > ?"
            db.execute(sql, (shift, corpus, first))
        ids = [_put(db, corpus, place, version, entry) for place, entry in enumerate(new, first)]
        _count(db, corpus, ids, 1)
        return get_entries(ids)


def save_parses(parses: Iterable[tuple[Entry, Sentence]]) -> None:
    """Store a model's trees as the originals of entries. One that is gold, or edited since, is left alone."""
    rows = [(entry, state_of(parsed), encode(parsed)) for entry, parsed in parses]
    with transaction() as db:
        for entry, state, data in rows:
            sql = (
                "SELECT 1 FROM sentences WHERE id = ? AND revision = ? AND state != 'gold' AND position >= 0"
            )
            if entry.edited is None and db.execute(sql, (entry.id, entry.revision)).fetchone():
                _count(db, entry.corpus, [entry.id], -1)
                sql = "UPDATE sentences SET state = ?, version = ? WHERE id = ?"
                db.execute(sql, (state, touch(db, entry.corpus), entry.id))
                db.execute("UPDATE trees SET original = ? WHERE sentence = ?", (data, entry.id))
                _count(db, entry.corpus, [entry.id], 1)


def append(corpus: int, sentences: Iterable[Sentence]) -> None:
    """Add sentences to the end of a corpus, in one transaction."""
    rows = [(_columns(sentence), encode(sentence)) for sentence in sentences]
    with transaction() as db:
        version = touch(db, corpus)
        (size,) = db.execute("SELECT size FROM corpora WHERE id = ?", (corpus,)).fetchone()
        (last,) = db.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'sentences'").fetchone()
        ids = range((last or 0) + 1, (last or 0) + 1 + len(rows))
        db.executemany(
            "INSERT INTO sentences VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?)",
            ((ids[n], corpus, size + n, version, *columns) for n, (columns, _) in enumerate(rows)),
        )
        trees = zip(ids, (data for _, data in rows), strict=True)
        db.executemany("INSERT INTO trees VALUES (?, ?, NULL)", trees)
        _count(db, corpus, list(ids), 1)


def touch(db: sqlite3.Connection, corpus: int) -> int:
    """Give the corpus a new version. It is random, so that a restored backup never repeats one."""
    version = secrets.randbits(48)
    db.execute("UPDATE corpora SET version = ? WHERE id = ?", (version, corpus))
    return version


def _select(where: str, *values: Any) -> Iterator[Entry]:
    sql = f"""SELECT original, edited, np_labels, s.id, corpus, position, revision
        FROM sentences s JOIN trees ON sentence = s.id JOIN corpora c ON c.id = corpus
        WHERE name IS NOT NULL AND {where}"""
    with reading() as db:
        for original, edited, np_labels, *place in db.execute(sql, values):
            labels, fields = frozenset(json.loads(np_labels)), decode_fields(original)
            if fields["model"] or fields["known"] == "nothing":
                labels |= {"NP"}  # what models call them
            fields.update(np_labels=labels, steps=fields["steps"] if fields["model"] else ())
            yield Entry(Sentence(**fields), edited and decode(edited, np_labels=labels), *place)


def _check_unchanged(db: sqlite3.Connection, entries: Sequence[Entry]) -> int:
    """The position of the first entry."""
    sql = "SELECT position FROM sentences WHERE id = ? AND corpus = ? AND revision = ? AND position >= 0"
    rows = [db.execute(sql, (entry.id, entries[0].corpus, entry.revision)).fetchone() for entry in entries]
    if None in rows or rows != [(rows[0][0] + n,) for n in range(len(rows))]:
        raise Conflict
    return rows[0][0]


def _put(db: sqlite3.Connection, corpus: int, position: int, version: int, entry: Entry) -> int:
    if entry.edited:
        phrases = tuple(phrase._replace(confidence=None) for phrase in entry.edited.phrases)
        entry = replace(entry, edited=replace(entry.edited, phrases=phrases, steps=(), model=""))
    row = db.execute(
        """INSERT INTO sentences VALUES (?1, ?2, ?3, 0, ?4, ?5, ?6, ?7, ?8)
        ON CONFLICT (id) DO UPDATE SET (position, revision, version, document, genre, length, state)
            = (?3, revision + 1, ?4, ?5, ?6, ?7, ?8) WHERE position IS NULL AND corpus = ?2
        RETURNING id""",
        (entry.id or None, corpus, position, version, *_columns(entry.sentence)),
    ).fetchone()
    if not row:  # the entry is in use elsewhere
        raise Conflict
    trees = (row[0], encode(entry.original), entry.edited and encode(entry.edited))
    db.execute("INSERT OR REPLACE INTO trees VALUES (?, ?, ?)", trees)
    return row[0]


def _columns(sentence: Sentence) -> tuple[str, str, int, State]:
    return sentence.document, sentence.genre, len(sentence.words), state_of(sentence)


def _count(db: sqlite3.Connection, corpus: int, ids: list[int], sign: int) -> None:
    """Add these sentences to their corpus's totals, or take them off."""
    db.execute(
        """UPDATE corpora SET (size, words, gold, unparsed) = (
            SELECT size + ?1 * count(*), words + ?1 * total(length),
                gold + ?1 * total(state = 'gold'), unparsed + ?1 * total(state = 'text')
            FROM sentences WHERE id IN (SELECT value FROM json_each(?2))
        ) WHERE id = ?3""",
        (sign, json.dumps(ids), corpus),
    )
