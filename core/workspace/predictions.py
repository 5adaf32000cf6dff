"""A model's trees, cached by the model's version and the words."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from nestnp.core.batches import batched
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.codec import decode_fields, encode
from nestnp.core.workspace.database import reading, transaction

# What a model decides. The rest of a prediction, such as its text and id, is the given sentence's.
PREDICTED = ("phrases", "nouns", "tags", "steps", "known", "nouns_known", "heads", "np_labels", "source")


class Model(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def version(self) -> str: ...
    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]: ...


def predict(model: Model, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The model's tree for each sentence, lazily and in order. Only words that are new to it are parsed."""
    for batch in batched(sentences, 128):
        found = cached(model.name, model.version, batch)
        missing = [sentence for sentence, known in zip(batch, found, strict=True) if known is None]
        parsed = list(model.stream(missing)) if missing else []
        if rows := [(model.version, _key(tree), encode(tree, PREDICTED)) for tree in parsed]:
            with transaction() as db:
                db.executemany("INSERT OR REPLACE INTO predictions VALUES (?, ?, ?)", rows)
        fresh = iter(parsed)
        yield from (known or next(fresh) for known in found)


def cached(name: str, version: str, sentences: Sequence[Sentence]) -> list[Sentence | None]:
    """The predictions that the cache has. The model need not be loaded."""
    with reading() as db:
        sql = "SELECT tree FROM predictions WHERE model = ? AND words = ?"
        rows = [db.execute(sql, (version, _key(sentence))).fetchone() for sentence in sentences]
    pairs = zip(sentences, rows, strict=True)
    return [
        replace(sentence, **decode_fields(row[0]), model=name) if row else None for sentence, row in pairs
    ]


def _key(sentence: Sentence) -> bytes:
    return hashlib.blake2b(json.dumps(sentence.words).encode(), digest_size=16).digest()
