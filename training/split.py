"""Making a dev set, and keeping it out of training."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from nestnp.core.sentence import Sentence

DEV_SHARE = 0.1
MOST_DEV = 1000  # sentences
FEWEST_DOCUMENTS = 5
FEWEST_SENTENCES = 30  # fewer are all needed for training, and a dev set from them would be noise


class Split(NamedTuple):
    train: list[Sentence]
    dev: list[Sentence]
    note: str  # how the dev set was made
    removed: list[Sentence]  # taken out of training because they are also in dev


def split_corpus(sentences: Sequence[Sentence], dev: Sequence[Sentence] = (), seed: int = 0) -> Split:
    """With no dev set, split one off: by document if there are enough of them, else by sentence."""
    if dev:
        note = f"The dev set has {len(dev):,} sentences."
    elif len(sentences) < FEWEST_SENTENCES:
        note = (
            f"Fewer than {FEWEST_SENTENCES} sentences are too few to split, so the last checkpoint is kept."
        )
    else:
        held, unit = _hold_out(sentences, Random(seed))
        dev = [sentence for index, sentence in enumerate(sentences) if index in held]
        sentences = [sentence for index, sentence in enumerate(sentences) if index not in held]
        note = f"Split off a dev set of {len(dev):,} sentences, by {unit}."
    seen = {sentence.words for sentence in dev}
    train = [sentence for sentence in sentences if sentence.words not in seen]
    return Split(train, list(dev), note, [sentence for sentence in sentences if sentence.words in seen])


def _hold_out(sentences: Sequence[Sentence], random: Random) -> tuple[set[int], str]:
    documents = defaultdict(list)
    for index, sentence in enumerate(sentences):
        documents[sentence.genre, sentence.document].append(index)
    by_document = len(documents) >= FEWEST_DOCUMENTS
    groups = list(documents.values()) if by_document else [[index] for index in range(len(sentences))]
    random.shuffle(groups)
    wanted = min(MOST_DEV, round(len(sentences) * DEV_SHARE))
    held: set[int] = set()
    for group in groups:
        if len(held) < wanted and len(held) + len(group) <= wanted * 1.5:
            held.update(group)
    smallest = min(groups, key=len)
    return held or set(smallest), "document" if by_document else "sentence"
