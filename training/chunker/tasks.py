"""The two things that a chunker learns: parts of speech, and chunks."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from nestnp.core.chunks import encode
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Phrase, Sentence
from nestnp.models.chunker.config import ChunkerSettings
from nestnp.models.chunker.features import MOST_KEYS, Template, Templates, Tokens, Vocabulary, number
from nestnp.training.chunker.perceptron import Perceptron
from nestnp.training.chunker.templates import induce_templates

MOST_LABELS = 200
WINDOW = range(-3, 4)
POS_LOSS_WEIGHT = 25
POS_TEMPLATES: list[Template] = [
    *((("word", offset),) for offset in range(-2, 3)),
    *(((column, 0),) for column in ("prefix1", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4")),
    *((("shape", offset),) for offset in (-1, 0, 1)),
    *((("suffix3", offset),) for offset in (-1, 1)),
    (("word", -1), ("word", 0)),
    (("word", 0), ("word", 1)),
    (("shape", 0), ("word", 0)),
    (("shape", -1), ("shape", 0)),
]


def pos_task(sentences: Sequence[Sentence], seed: int) -> Perceptron | None:
    """None if most of the corpus has no parts of speech, or if they are too many to be a tag set."""
    tagged = [sentence for sentence in sentences if sentence.tags and all(sentence.tags)]
    tokens = Tokens.of([sentence.words for sentence in tagged], [sentence.tags for sentence in tagged])
    if 2 * len(tagged) < len(sentences) or len(set(tokens.tags)) > MOST_LABELS:
        return None
    columns = list(dict.fromkeys(column for column, _ in chain.from_iterable(POS_TEMPLATES)))
    templates = Templates(POS_TEMPLATES, Vocabulary.of(tokens, columns))
    return Perceptron(tokens, tokens.tags, templates, POS_LOSS_WEIGHT, seed)


def chunk_task(tokens: Tokens, chunks: Sequence[Sequence[Phrase]], settings: ChunkerSettings) -> Perceptron:
    """With no parts of speech, words' endings take their place among the basic features."""
    columns = ["word", "pos" if tokens.tags else "suffix3", "form"]
    basics = [(column, offset) for column in columns for offset in WINDOW]
    vocabulary = Vocabulary.of(tokens, columns)
    tags = list(chain.from_iterable(map(encode, chunks, tokens.lengths.tolist())))
    values = vocabulary.read(tokens, basics)
    found = induce_templates(values, number(tags)[0], basics, settings.template_size, settings.templates)
    templates = Templates([each for each in found if vocabulary.key_count(each) <= MOST_KEYS], vocabulary)
    perceptron = Perceptron(tokens, _mark_ends(tags), templates, settings.loss_weight, settings.seed)
    edged = [*perceptron.labels, "O"]
    allowed = np.array([[_may_follow(tag, following) for following in edged] for tag in edged])
    perceptron.barred[~allowed] = -np.inf
    return perceptron


def check_types(types: Sequence[str]) -> None:
    if not types:
        raise NestnpError("These sentences have no chunks to learn from. Give trees or IOB2 tags.")
    if len(types) > (most := (MOST_LABELS - 1) // 4):
        raise NestnpError(
            f"There are {len(types)} chunk types, and the limit is {most}. Merge the rare ones."
        )


def _mark_ends(tags: list[str]) -> list[str]:
    """IOB2 as IOBES: the model does better when it also sees where a chunk ends."""
    ends = {"B": "S", "I": "E", "O": "O"}
    pairs = zip(tags, [*tags[1:], "O"], strict=True)
    return [tag if following[0] == "I" else ends[tag[0]] + tag[1:] for tag, following in pairs]


def _may_follow(tag: str, following: str) -> bool:
    if tag[0] in "BI":
        return following[0] in "IE" and tag[2:] == following[2:]
    return following[0] not in "IE"
