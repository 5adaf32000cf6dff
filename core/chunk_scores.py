"""Scores of flat chunks, as CoNLL-2000's `conlleval` gives them."""

from collections import Counter
from collections.abc import Iterable
from operator import eq
from typing import NamedTuple

from nestnp.core.chunks import chunks_of, encode
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence


class ChunkScore(NamedTuple):
    """In percent. A chunk is right if both its span and its type are."""

    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int
    right: int

    @classmethod
    def of(cls, gold: int, predicted: int, right: int) -> "ChunkScore":
        shares = right / max(predicted, 1), right / max(gold, 1), 2 * right / max(gold + predicted, 1)
        return cls(100 * shares[0], 100 * shares[1], 100 * shares[2], gold, predicted, right)


class ChunkScores(NamedTuple):
    overall: ChunkScore
    by_type: dict[str, ChunkScore]
    accuracy: float  # of the IOB2 tags
    sentences: int
    words: int
    nps_only: bool  # the gold marks NPs alone, so other types were left out


def score_chunks(pairs: Iterable[tuple[Sentence, Sentence]]) -> ChunkScores:
    """Score (gold, predicted) pairs. What the gold says nothing about is left out."""
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    sentences = words = same_tags = same_np_tags = 0
    for number, (left, other) in enumerate(pairs, 1):
        if (length := len(left.words)) != len(other.words):
            raise NestnpError(
                f"Sentence {number} has {length} words in the gold and {len(other.words)} here."
            )
        if left.known == "nothing":
            continue
        wanted = chunks_of(left)
        found = [chunk for chunk in chunks_of(other) if chunk.label == "NP" or left.known != "nps"]
        gold.update(chunk.label for chunk in wanted)
        predicted.update(chunk.label for chunk in found)
        right.update(label for *_, label in {c[:3] for c in wanted} & {c[:3] for c in found})
        tags = encode(wanted, length)
        same_tags += sum(map(eq, tags, encode(found, length)))
        same_np_tags += sum(map(eq, tags, encode((c for c in found if c.label == "NP"), length)))
        sentences, words = sentences + 1, words + length
    if not sentences:
        raise NestnpError("The gold has no annotated sentence to score against.")
    if nps_only := set(gold) == {"NP"}:
        predicted, same_tags = Counter(NP=predicted["NP"]), same_np_tags
    return ChunkScores(
        ChunkScore.of(gold.total(), predicted.total(), right.total()),
        {
            label: ChunkScore.of(gold[label], predicted[label], right[label])
            for label in sorted(gold | predicted)
        },
        100 * same_tags / words,
        sentences,
        words,
        nps_only,
    )
