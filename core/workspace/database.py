"""Connections and transactions. Any number of threads and processes may use the workspace at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from filelock import FileLock

from nestnp.core.errors import NestnpError
from nestnp.core.home import home
from nestnp.core.workspace.schema import SCHEMA, VERSION

FILE_NAME = "workspace.sqlite"
WAIT_SECONDS = 60
REMEDIES = {
    sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk failed or is full. Free some space and try again.",
    sqlite3.SQLITE_BUSY: "Another program keeps it locked. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "It is read-only. Check its permissions, or set NESTNP_HOME.",
    sqlite3.SQLITE_CANTOPEN: "It cannot be opened. Check its permissions, or set NESTNP_HOME.",
}

_writer: ContextVar[sqlite3.Connection | None] = ContextVar("writer", default=None)


class WorkspaceError(NestnpError):
    """The database could not be read or written. What was saved before is intact."""


class Damaged(WorkspaceError):
    """The file is not a whole database."""


def database_path() -> Path:
    return home() / FILE_NAME


@contextmanager
def reading() -> Iterator[sqlite3.Connection]:
    """One consistent view of the workspace, which never waits for a writer."""
    if db := _writer.get():
        yield db
        return
    with connection() as db:
        db.execute("BEGIN")
        yield db


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """All or nothing, and on disk when the block ends. An inner transaction joins the outer one.

    Other writers wait meanwhile, so do slow work such as parsing before it.
    """
    if db := _writer.get():
        yield db
        return
    with connection() as db:
        db.execute("BEGIN IMMEDIATE")
        token = _writer.set(db)
        try:
            yield db
        finally:
            _writer.reset(token)
        db.execute("COMMIT")


@contextmanager
def connection() -> Iterator[sqlite3.Connection]:
    """A connection of its own. Closing it rolls back what was not committed."""
    path = database_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        db = sqlite3.connect(path, WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        with closing(db):
            _prepare(db, path)
            yield db
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(
                f"The workspace {path} is damaged. Use `nestnp corpus restore` with a backup."
            ) from error
        if remedy := REMEDIES.get(code):
            raise WorkspaceError(f"The workspace {path} could not be used. {remedy}") from error
        raise


def check_version(db: sqlite3.Connection, name: str | Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise WorkspaceError(
            f"{name} has format version {version}, and this nestnp reads up to {VERSION}. Upgrade nestnp."
        )
    return version


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    if not check_version(db, path) or db.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        with FileLock(path.with_suffix(".lock")):  # SQLite does not wait its turn to change journal mode
            db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA user_version = {VERSION};")
    db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; {SCHEMA}")
