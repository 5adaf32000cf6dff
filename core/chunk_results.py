"""What is kept of each sentence that a chunker has tagged."""

from functools import partial
from typing import NamedTuple

from nestnp.core.chunks import chunks_of
from nestnp.core.metrics import Counts
from nestnp.core.sentence import Sentence

Chunk = tuple[int, int, str]


class ChunkResult(NamedTuple):
    """Both sides as chunks alone: a pair for `score_chunks`."""

    gold: Sentence
    predicted: Sentence

    def chunks(self, only: str | None = None) -> tuple[set[Chunk], set[Chunk]]:
        """The gold and the predicted chunks, of one type or of all that the gold can judge."""
        wanted, found = (
            {(p.start, p.end, p.label) for p in side.phrases if only in (None, p.label)} for side in self
        )
        return wanted, {chunk for chunk in found if chunk[2] == "NP" or self.gold.known != "nps"}

    def counts(self, only: str | None = None) -> Counts:
        wanted, found = self.chunks(only)
        return Counts(len(wanted & found), len(wanted), len(found))


def assess_chunks(gold: Sentence, predicted: Sentence) -> ChunkResult:
    """A tree gives the chunks that are derived from it."""
    chunked = partial(Sentence, gold.words, text=gold.text, offsets=gold.offsets)
    return ChunkResult(
        chunked(chunks_of(gold), known="nps" if gold.known == "nps" else "minimal"),
        chunked(chunks_of(predicted), known="minimal"),
    )
