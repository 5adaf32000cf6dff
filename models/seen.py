"""Which sentences a model was trained on, so that they are never mistaken for a test.

A model's folder lists a digest of each one's words, which does not give the text away.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from nestnp.core.atomic import atomic
from nestnp.core.sentence import Sentence

SEEN = "seen.txt"


def digest(sentence: Sentence) -> str:
    return hashlib.blake2b(json.dumps(sentence.words).encode(), digest_size=8).hexdigest()


def read_seen(folder: Path) -> frozenset[str]:
    """The digests of the model's training sentences. The bundled models list none."""
    path = folder / SEEN
    return frozenset(path.read_text("ascii", "replace").split() if path.is_file() else ())


def write_seen(folder: Path, sentences: Iterable[Sentence], base: Path | None = None) -> None:
    """List these sentences, and those that the base model was trained on."""
    digests = {*map(digest, sentences), *(read_seen(base) if base else ())}
    with atomic(folder / SEEN) as draft:
        draft.write_text("".join(f"{each}\n" for each in sorted(digests)), "ascii")
