"""Every change to a sentence, with its author. Rows are only added, so undo and redo are changes too.

An edit holds the whole state after it, and links to the edits that undo and redo lead to.
"""

import time
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_json

from nestnp.core.annotation.draft import Draft, open_draft
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.codec import decode, encode
from nestnp.core.workspace.database import reading, transaction
from nestnp.core.workspace.entries import Entry

# A conflict is an edit that came too late. It is kept beside the sentence until it is settled.
Kind = Literal["edit", "conflict", "settled", "note", "comment"]


@dataclass(frozen=True)
class Change:
    entry: Entry
    draft: Draft
    token: str
    author: str = ""
    summary: str = ""
    kind: Kind = "edit"
    undo: int | None = None
    redo: int | None = None
    neighbour: int | None = None  # the entry that it split off, or minus the one that it took in
    origin: int | None = None  # for an undo or a redo, the edit that first led to this state
    id: int = 0  # 0 until it is stored


class Line(NamedTuple):
    id: int
    kind: Kind
    author: str
    time: float
    summary: str


def latest(entry: Entry) -> Change:
    """The state to go on from. If the history lacks it, this is a change that is not stored yet."""
    last = next(iter(_select(entry, "kind = 'edit' ORDER BY id DESC LIMIT 1")), None)
    if last and last.entry.revision == entry.revision:
        return replace(last, entry=entry)
    summary = "Changed on another page" if last else "As it was before any change"
    token, undo = f"revision-{entry.revision}", last.id if last else None
    return Change(entry, open_draft(entry.sentence), token, summary=summary, undo=undo)


def latest_of_hidden(beside: Entry, id: int) -> Change:
    """The last state of an entry that a join, or the undoing of a split, has hidden."""
    return _select(replace(beside, id=id), "kind = 'edit' ORDER BY id DESC LIMIT 1")[0]


def first_made(change: Change) -> Change:
    return get_change(change.entry, change.origin) or change


def extent(change: Change) -> list[int]:
    """The splits and joins that led to this state. Two states with the same ones cover the same text."""
    sql = """WITH RECURSIVE path (undo, neighbour) AS (
        VALUES (?, ?) UNION ALL SELECT c.undo, c.neighbour FROM changes c JOIN path ON c.id = path.undo
    ) SELECT neighbour FROM path WHERE neighbour"""
    with reading() as db:
        return [neighbour for (neighbour,) in db.execute(sql, (change.undo, change.neighbour))]


def get_change(entry: Entry, id: int | None) -> Change | None:
    return next(iter(_select(entry, "id = ?", id)), None)


def find_change(entry: Entry, token: str) -> Change | None:
    return next(iter(_select(entry, "token = ?", token)), None)


def conflicts(entry: Entry) -> list[Change]:
    return _select(entry, "kind = 'conflict' ORDER BY id")


def chain(change: Change, link: Literal["undo", "redo"], most: int) -> list[Change]:
    """The states that undo, or redo, would pass through, nearest first."""
    path = f"""WITH RECURSIVE path (id) AS (
        VALUES (?) UNION ALL SELECT {link} FROM changes JOIN path USING (id) LIMIT ?
    ) SELECT id FROM path"""
    # Every link leads to an older row.
    return _select(change.entry, f"id IN ({path}) ORDER BY id DESC", getattr(change, link), most)


def lines(entry: int) -> list[Line]:
    sql = "SELECT id, kind, author, time, summary FROM changes WHERE sentence = ? ORDER BY id"
    with reading() as db:
        return list(map(Line._make, db.execute(sql, (entry,))))


def is_done(entry: int, token: str) -> bool:
    sql = "SELECT 1 FROM changes WHERE sentence = ? AND token = ?"
    with reading() as db:
        return bool(db.execute(sql, (entry, token)).fetchone())


def record(change: Change) -> Change:
    entry, draft = change.entry, change.draft
    pins = [draft.status, sorted(draft.pinned), sorted(draft.pinned_words), draft.all_nps]
    columns = {
        "revision": entry.revision,
        "undo": change.undo,
        "redo": change.redo,
        "neighbour": change.neighbour,
        "origin": change.origin,
        "original": encode(entry.original),
        "edited": entry.edited and encode(entry.edited),
        "draft": to_json(pins) + b"\n" + encode(draft.sentence),
    }
    return replace(
        change, id=add_line(entry.id, change.kind, change.token, change.author, change.summary, **columns)
    )


def add_line(entry: int, kind: Kind, token: str, author: str, summary: str, **columns: Any) -> int:
    columns |= {"sentence": entry, "kind": kind, "token": token, "author": author, "summary": summary}
    columns["time"] = time.time()
    sql = f"INSERT INTO changes ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) RETURNING id"
    with transaction() as db:
        return db.execute(sql, list(columns.values())).fetchone()[0]


def settle(entry: int, conflict: int) -> None:
    sql = "UPDATE changes SET kind = 'settled' WHERE sentence = ? AND id = ? AND kind = 'conflict'"
    with transaction() as db:
        db.execute(sql, (entry, conflict))


def _select(entry: Entry, where: str, *values: Any) -> list[Change]:
    sql = f"""SELECT original, edited, revision, draft, token, author, summary, kind,
        undo, redo, neighbour, origin, id FROM changes WHERE sentence = ? AND draft IS NOT NULL AND {where}"""

    def sentence(data: bytes) -> Sentence:
        return decode(data, np_labels=entry.original.np_labels)

    changes = []
    with reading() as db:
        for original, edited, revision, data, *rest in db.execute(sql, (entry.id, *values)):
            then = replace(
                entry, original=sentence(original), edited=edited and sentence(edited), revision=revision
            )
            pins, _, tree = data.partition(b"\n")
            status, spans, words, all_nps = from_json(pins)
            draft = Draft(sentence(tree), status, frozenset(map(tuple, spans)), frozenset(words), all_nps)
            changes.append(Change(then, draft, *rest))
    return changes
