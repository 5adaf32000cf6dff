"""Arrays for searching and counting a corpus. They are built on first use and stored in blocks,
so that an edit rebuilds only its own block."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from nestnp.core.formats.labels import written_tags
from nestnp.core.search.forest import Forest, Ints, numbered, plant
from nestnp.core.search.trees import tree_of
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.database import WorkspaceError, reading, transaction
from nestnp.core.workspace.entries import get_entries

VERSION = 1  # of the arrays and the rules behind them. Blocks of another version are rebuilt.
BLOCK = 2048  # consecutive sentence ids

Arrays = dict[str, Any]  # each is a numpy array or a list of strings
Progress = Callable[[float], object]  # gets the share that is done


def unwatched(share: float) -> None:
    """Progress that is not shown."""


@lru_cache(maxsize=4)
def outline(corpus: Corpus) -> pd.DataFrame:
    """A row for each sentence, in order, indexed by id."""
    columns = ["id", "position", "version", "document", "genre", "length"]
    sql = f"SELECT {', '.join(columns)} FROM sentences WHERE corpus = ? AND position >= 0 ORDER BY position"
    with reading() as db:
        return pd.DataFrame(db.execute(sql, (corpus.id,)).fetchall(), columns=columns).set_index("id")


@lru_cache(maxsize=4)
def documents_by_genre(corpus: Corpus) -> dict[str | None, list[str]]:
    """The names of each genre's documents, in order, and under None those of all genres."""
    pairs = outline(corpus)[["genre", "document"]].drop_duplicates()
    groups = [(None, pairs), *pairs.groupby("genre")]
    return {genre: [name for name in group["document"].unique() if name] for genre, group in groups}


def forests(
    corpus: Corpus, traces: bool = False, progress: Progress = unwatched
) -> Iterator[tuple[Ints, Forest]]:
    """Each block's sentence ids and their trees."""
    for arrays in _blocks(corpus, "traces" if traces else "trees", progress):
        yield arrays.pop("ids"), Forest(**arrays)


def noun_phrases(corpus: Corpus, progress: Progress = unwatched) -> pd.DataFrame:
    """A row for each NP: entry, start, end, depth, head and shape."""
    tables = []
    for arrays in _blocks(corpus, "nps", progress):
        table = pd.DataFrame(arrays["numbers"], columns=["entry", "start", "end", "depth"])
        table["entry"] = arrays["ids"][table["entry"]]
        for name in ("head", "shape"):
            table[name] = pd.array(arrays[f"{name}s"], dtype="string").take(arrays[name])
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def _blocks(corpus: Corpus, kind: Literal["trees", "traces", "nps"], progress: Progress) -> Iterator[Arrays]:
    table = outline(corpus)[["version"]].sort_index()
    labels = sorted(corpus.np_labels) if kind == "nps" else []
    groups = table.groupby(table.index // BLOCK)["version"]
    for done, (number, versions) in enumerate(groups):
        progress(done / groups.ngroups)
        state = repr((VERSION, labels)).encode() + np.array([versions.index, versions]).tobytes()
        key = (corpus.id, kind, int(number), hashlib.sha256(state).hexdigest())
        with reading() as db:
            sql = "SELECT arrays FROM index_blocks WHERE (corpus, kind, number, fingerprint) = (?, ?, ?, ?)"
            row = db.execute(sql, key).fetchone()
        if row:
            yield _unpack(row[0])
            continue
        entries = get_entries(versions.index.tolist())
        sentences = [entry.sentence for entry in entries]
        arrays = _np_arrays(sentences) if kind == "nps" else _tree_arrays(sentences, kind == "traces")
        arrays["ids"] = np.array([entry.id for entry in entries], dtype=np.int64)
        data = _pack(arrays)
        # A full disk or a corpus deleted meanwhile is no reason to fail.
        with suppress(WorkspaceError, sqlite3.IntegrityError), transaction() as db:
            db.execute("INSERT OR REPLACE INTO index_blocks VALUES (?, ?, ?, ?, ?)", (*key, data))
        yield arrays


def _tree_arrays(sentences: Sequence[Sentence], traces: bool) -> Arrays:
    forest = plant([tree_of(sentence, traces) for sentence in sentences])
    return {field.name: getattr(forest, field.name) for field in fields(forest)}


def _np_arrays(sentences: Sequence[Sentence]) -> Arrays:
    numbers, heads, shapes = [], [], []
    for index, sentence in enumerate(sentences):
        tags = written_tags(sentence)
        children = {n.phrase.span: n.children for n in sentence.nodes if n.phrase.label in sentence.np_labels}
        for phrase in sentence.noun_phrases:
            numbers.append((index, phrase.start, phrase.end, phrase.depth))
            heads.append(phrase.head)
            parts = children.get(phrase.span, [phrase.start])
            shapes.append(" ".join([tags[p] if isinstance(p, int) else p.phrase.label for p in parts]))
    arrays: Arrays = {"numbers": np.array(numbers, dtype=np.int32).reshape(-1, 4)}
    arrays["heads"], arrays["head"] = numbered(heads)
    arrays["shapes"], arrays["shape"] = numbered(shapes)
    return arrays


def _pack(arrays: Arrays) -> bytes:
    strings = {name: value for name, value in arrays.items() if isinstance(value, list)}
    rest = {name: value for name, value in arrays.items() if name not in strings}
    np.savez(buffer := io.BytesIO(), strings=np.frombuffer(json.dumps(strings).encode(), np.uint8), **rest)
    return buffer.getvalue()


def _unpack(data: bytes) -> Arrays:
    arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
    return json.loads(arrays.pop("strings").tobytes()) | arrays
