"""Add, list, rename and delete corpora.

A corpus is written in short transactions while it has no name, and appears when it gets one. So an import
is all or nothing, and yet it never keeps another writer waiting.
"""

import json
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import PurePath
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from nestnp.core.batches import batched
from nestnp.core.errors import NestnpError
from nestnp.core.home import home
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.database import WorkspaceError, reading, transaction
from nestnp.core.workspace.entries import NotFound, append, touch

MAX_NAME = 200


class Corpus(NamedTuple):
    id: int
    name: str
    credit: str  # its licence and makers
    np_labels: frozenset[str]
    version: int  # changes whenever a sentence or the labels do: a key for caches
    size: int  # sentences
    words: int
    gold: int  # sentences that people have annotated or accepted
    unparsed: int  # sentences that have no tree at all


class NameTaken(NestnpError):
    """Another corpus has this name."""


def list_corpora() -> list[Corpus]:
    return _select("true")


def get_corpus(name_or_id: str | int) -> Corpus:
    if found := _select("name = ?" if isinstance(name_or_id, str) else "id = ?", name_or_id):
        return found[0]
    names = ", ".join(f"“{corpus.name}”" for corpus in list_corpora()) or "none yet"
    raise NotFound(f"There is no corpus “{name_or_id}”. The workspace has {names}.")


def add_corpus(name: str, sentences: Iterable[Sentence], *, credit: str = "") -> Corpus:
    """Store all of the sentences or, if anything goes wrong on the way, none."""
    name = check_name(name)
    rest = iter(sentences)
    if (first := next(rest, None)) is None:
        raise NestnpError("There are no sentences to add.")
    sweep()
    try:
        with transaction() as db:
            sql = "INSERT INTO corpora (credit, np_labels) VALUES (?, ?) RETURNING id"
            (id,) = db.execute(sql, (credit, json.dumps(sorted(first.np_labels)))).fetchone()
            importing = _lock(id).acquire()  # before the row can be seen, or a sweep would take it
        with importing:
            for batch in batched(chain([first], rest)):
                append(id, batch)
            return rename_corpus(id, name)
    finally:
        with suppress(WorkspaceError):  # the next sweep will do it
            sweep()


def default_name(path: str) -> str:
    """A name from a file's or folder's. A part such as "test" keeps its treebank's name: "masc test"."""
    *folders, last = PurePath(path).parts or [""]
    name = re.sub(r"(?i)(\.(tar|gz|bz2|xz))*(\.[a-z]\w{0,6})?(\.(gz|bz2|xz))?$", "", last)
    if folders and name.lower() in ("train", "dev", "test", "all"):
        name = f"{folders[-1]} {name}"
    return os.fsencode(name).decode(errors="replace").strip("-/ ")[:MAX_NAME] or "Corpus"


def check_name(name: str, corpus: int | None = None) -> str:
    """The name as it would be stored, if it is free."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise NestnpError(f"A corpus needs a name of 1 to {MAX_NAME} characters.")
    if _select("name = ? AND id IS NOT ?", name, corpus):
        raise NameTaken(f"There is already a corpus “{name}”. Choose another name.")
    return name


def rename_corpus(corpus: int, name: str) -> Corpus:
    with transaction() as db:
        db.execute("UPDATE corpora SET name = ? WHERE id = ?", (check_name(name, corpus), corpus))
        return get_corpus(corpus)


def set_np_labels(corpus: int, labels: Iterable[str]) -> Corpus:
    """Choose which phrase labels count as NPs."""
    if not (chosen := sorted(set(filter(None, labels)))):
        raise NestnpError("At least one label must count as an NP.")
    with transaction() as db:
        db.execute("UPDATE corpora SET np_labels = ? WHERE id = ?", (json.dumps(chosen), corpus))
        touch(db, corpus)
        return get_corpus(corpus)


def delete_corpus(corpus: int) -> None:
    with transaction() as db:
        db.execute("UPDATE corpora SET name = NULL WHERE id = ?", (get_corpus(corpus).id,))
    sweep()


def sweep() -> None:
    """Remove deleted corpora, and what failed or killed imports left behind."""
    with reading() as db:
        hidden = db.execute("SELECT id FROM corpora WHERE name IS NULL").fetchall()
    for (id,) in hidden:
        with suppress(Timeout), _lock(id).acquire(blocking=False):
            while _remove_some(id):
                time.sleep(0.02)  # waiting writers poll, and need a gap


def _remove_some(corpus: int) -> bool:
    with transaction() as db:
        if not db.execute("SELECT 1 FROM corpora WHERE id = ? AND name IS NULL", (corpus,)).fetchone():
            return False
        sql = "DELETE FROM sentences WHERE id IN (SELECT id FROM sentences WHERE corpus = ? LIMIT 5000)"
        if db.execute(sql, (corpus,)).rowcount == 5000:
            return True
        db.execute("DELETE FROM corpora WHERE id = ?", (corpus,))
        return False


def _lock(corpus: int) -> FileLock:
    """Held by the process that is importing a corpus. The system releases it if that process dies."""
    return FileLock(home() / "locks" / f"corpus-{corpus}.lock")


def _select(where: str, *values: Any) -> list[Corpus]:
    sql = f"SELECT {', '.join(Corpus._fields)} FROM corpora WHERE name IS NOT NULL AND {where} ORDER BY id"
    with reading() as db:
        rows = map(Corpus._make, db.execute(sql, values))
        return [row._replace(np_labels=frozenset(json.loads(str(row.np_labels)))) for row in rows]
