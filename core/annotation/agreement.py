"""Two people's versions of the same sentences: pairing them, and how far they agree."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nestnp.core.metrics import Counts, Pair, is_unknown, items
from nestnp.core.sentence import Sentence, Span


class Agreement(NamedTuple):
    """In percent. F1 is the same whichever side is taken as gold."""

    sentences: int
    multiword: float
    nouns: float
    identical: float  # sentences with the same NPs and nouns


class Pairing:
    """Finds a sentence's other version by its words, and among repeats by document and id, or by order."""

    def __init__(self, others: Iterable[Sentence]) -> None:
        self._waiting: dict[tuple[str, ...], deque[Sentence]] = defaultdict(deque)
        for sentence in others:
            self._waiting[sentence.words].append(sentence)

    def pair(self, own: Sequence[Sentence]) -> dict[int, Sentence]:
        """The other version of each sentence that has one, by its place in `own`."""
        found = {}
        for skipped in range(3):  # the two people may have named their documents differently
            for place, sentence in enumerate(own):
                waiting = self._waiting.get(sentence.words, deque()) if place not in found else deque()
                name = (sentence.document, sentence.id)[skipped:]
                if other := next((s for s in waiting if (s.document, s.id)[skipped:] == name), None):
                    waiting.remove(other)
                    found[place] = other
        return found

    def has(self, sentence: Sentence) -> bool:
        return sentence.words in self._waiting

    def unpaired(self) -> Iterator[Sentence]:
        return (sentence for waiting in self._waiting.values() for sentence in waiting)


def compared(mine: Sentence, theirs: Sentence) -> tuple[frozenset[Span], frozenset[Span]]:
    """Each side's multiword NPs and nouns, as far as the other side says anything about them."""
    own, other = items(mine, theirs)
    return frozenset(span for span in own if not is_unknown(theirs, span)), other


def agree(mine: Sentence, theirs: Sentence) -> bool:
    own, other = compared(mine, theirs)
    return own == other


def agreement(pairs: Sequence[Pair]) -> Agreement:
    sides = [compared(*pair) for pair in pairs]

    def f1(multiword: bool) -> float:
        groups = ((own & other, own, other) for own, other in sides)
        counts = [
            [sum((end - start > 1) == multiword for start, end in spans) for spans in g] for g in groups
        ]
        return Counts(*map(sum, zip(*counts, strict=True))).score.f1

    identical = 100 * sum(own == other for own, other in sides) / max(len(sides), 1)
    return Agreement(len(sides), f1(True), f1(False), identical)
