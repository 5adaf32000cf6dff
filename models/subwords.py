"""Words to subwords, and the way back. Nothing is cut off: a long sentence is read in overlapping windows."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple, cast

import numpy as np
from tokenizers import Tokenizer

Pieces = tuple[int, ...]
MOST_PIECES = 12  # of one word; the middle of a long address adds nothing
SPELLINGS = {"``": '"', "''": '"', "`": "'", "\\/": "/"}
# A typed bar becomes a broken one, so that the `paper` engine never takes it for a pipe.
CHARACTERS = str.maketrans("“”„‟«»‘’‚‛´|", '""""""\'\'\'\'\'¦')


class EncoderInput(NamedTuple):
    ids: np.ndarray  # [rows, length]
    mask: np.ndarray  # [rows, length]
    first: np.ndarray  # [words]: each word's first subword, as an index into the flattened rows
    last: np.ndarray  # [words]


def normalise(words: Sequence[str]) -> list[str]:
    """The words as an encoder reads them: straight quotes, no invisible characters, no shouting."""
    shouted = len(words) > 1 and "".join(words).isupper()
    return [_normalise_word(word.lower() if shouted else word) for word in words]


@lru_cache(maxsize=50_000)
def _normalise_word(word: str) -> str:
    word = "".join(c for c in unicodedata.normalize("NFC", word) if unicodedata.category(c)[0] != "C")
    word = word.translate(CHARACTERS)
    for old, new in SPELLINGS.items():
        word = word.replace(old, new)
    return word


class Subwords:
    """A tokenizer whose truncation length is the most that its encoder reads at once."""

    def __init__(self, saved: str) -> None:
        self.saved = saved
        self._tokenizer = Tokenizer.from_str(saved)
        self._room = cast(dict, self._tokenizer.truncation)["max_length"] - 2
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        frame = self._tokenizer.encode("").ids
        self._opening, self._closing = frame[:1], frame[1:2]
        special = self._tokenizer.get_added_tokens_decoder().items()
        self._special = {i for i, token in special if token.special and "unk" not in token.content.lower()}
        self.pieces = lru_cache(maxsize=50_000)(self._pieces)

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(" " + text, add_special_tokens=False).ids

    def _pieces(self, word: str) -> Pieces:
        """At least one subword for every word, and never a special token."""
        word = word if len(word) <= 100 else word[:70] + word[-30:]
        ids = self._encode(word.strip() or "_") or self._encode("_")
        if self._special.intersection(ids):
            ids = self._encode(" ".join(word))
        return tuple(ids if len(ids) <= MOST_PIECES else ids[: MOST_PIECES - 4] + ids[-4:])

    def pack(self, sentences: Sequence[Sequence[str]]) -> EncoderInput:
        """One padded batch. `first` and `last` list the words of all sentences in order."""
        rows, places = [], []
        for words in sentences:
            pieces = [self.pieces(word) for word in words]
            edges = [0, *accumulate(map(len, pieces))]
            for left, start, end, right in self._windows(edges):
                rows.append([*self._opening, *chain.from_iterable(pieces[left:right]), *self._closing])
                places.append(np.array(edges[start : end + 1]) - edges[left] + len(self._opening))
        length = max(map(len, rows))
        ids, mask = np.zeros((2, len(rows), length), dtype=np.int64)
        for index, row in enumerate(rows):
            ids[index, : len(row)], mask[index, : len(row)] = row, 1
        first = np.concatenate([place[:-1] + row * length for row, place in enumerate(places)])
        last = np.concatenate([place[1:] - 1 + row * length for row, place in enumerate(places)])
        return EncoderInput(ids, mask, first.astype(np.int64), last.astype(np.int64))

    def _windows(self, edges: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
        """Word indices: each window reads `left:right` and answers for `start:end`."""
        count, margin, start = len(edges) - 1, self._room // 8, 0
        while start < count:
            left = bisect_left(edges, edges[start] - margin)
            right = bisect_right(edges, edges[left] + self._room) - 1
            end = count if right == count else max(start + 1, bisect_right(edges, edges[right] - margin) - 1)
            yield left, start, end, right
            start = end
