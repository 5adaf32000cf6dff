"""The chunker: text or words in, sentences with flat chunks out."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, tee
from pathlib import Path

from nestnp.core.batches import batched
from nestnp.core.chunk_scores import ChunkScores, score_chunks
from nestnp.core.chunks import from_iob2
from nestnp.core.errors import InputError
from nestnp.core.sentence import NOUN_TAGS, Sentence
from nestnp.core.text import Input, split_text
from nestnp.models.chunker.config import WEIGHTS, ChunkerConfig
from nestnp.models.chunker.features import Tokens
from nestnp.models.chunker.labeller import Labeller
from nestnp.models.chunker.registry import DEFAULT, get_chunker
from nestnp.models.chunker.storage import from_bytes

BATCH = 512  # sentences


class Chunker:
    """A loaded chunker. Several threads may use one at once."""

    def __init__(
        self, chunks: Labeller, pos: Labeller | None, config: ChunkerConfig, name: str, version: str = ""
    ) -> None:
        self.chunks, self.pos, self.config, self.name, self.version = chunks, pos, config, name, version

    def __repr__(self) -> str:
        return f"<Chunker {self.name}: {self.config.language}>"

    def parse(self, text: str, input: Input = "text") -> list[Sentence]:
        """Chunk running text, a sentence on each line ("lines"), or lines of words ("tokens")."""
        return list(self.stream(split_text(text, self.config.language, input)))

    def chunk(self, sentence: Sentence, own_tags: bool = False) -> Sentence:
        return next(self.stream([sentence], own_tags))

    def stream(self, sentences: Iterable[Sentence], own_tags: bool = False) -> Iterator[Sentence]:
        """These sentences with chunks as their phrases, in order.

        Their parts of speech are used where the chunker knows them, and its own tagger gives the rest.
        """
        for batch in batched(sentences, BATCH):
            tokens = read_tokens(batch, self.pos, own_tags)
            labels = self.chunks.label(tokens)
            for sentence, end in zip(batch, accumulate(len(each.words) for each in batch), strict=True):
                here = slice(end - len(sentence.words), end)
                tags = tuple(tokens.tags[here]) or sentence.tags
                yield replace(
                    sentence,
                    phrases=tuple(from_iob2(labels[here])),
                    tags=tags,
                    nouns=tuple(word for word, tag in enumerate(tags) if tag in NOUN_TAGS),
                    nouns_known=bool(tags),
                    known="minimal",
                    steps=(),
                    heads=(),
                    source=None,
                    model=self.name,
                )

    def evaluate(self, gold: Iterable[Sentence], own_tags: bool = False) -> ChunkScores:
        wanted, words = tee(gold)
        return score_chunks(zip(wanted, self.stream(words, own_tags), strict=True))


def read_tokens(sentences: Sequence[Sentence], pos: Labeller | None, own_tags: bool = False) -> Tokens:
    """The sentences' words and, if there is a tagger, parts of speech from its set of tags."""
    if pos is None:
        return Tokens.of([sentence.words for sentence in sentences])
    known = frozenset(() if own_tags else pos.labels)
    tags = [sentence.tags or ("",) * len(sentence.words) for sentence in sentences]
    if lacking := [index for index, given in enumerate(tags) if not known.issuperset(given)]:
        guesses = iter(pos.label(Tokens.of([sentences[index].words for index in lacking])))
        for index in lacking:
            pairs = zip(tags[index], guesses, strict=False)
            tags[index] = tuple(given if given in known else guess for given, guess in pairs)
    return Tokens.of([sentence.words for sentence in sentences], tags)


def load_chunker(name: str | Path = DEFAULT) -> Chunker:
    """Load the bundled chunker, a trained one by its name, or a chunker's folder."""
    info = get_chunker(name)
    path = info.path / WEIGHTS
    if not path.is_file():
        raise InputError("This file is missing. Copy the chunker's whole folder.", str(path))
    data = path.read_bytes()
    labellers, version = from_bytes(data, str(path)), hashlib.sha256(data).hexdigest()[:16]
    return Chunker(labellers["chunks"], labellers.get("pos"), info.config, info.name, version)
