"""Scores of predicted NPs against gold ones, in percent."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import fmean
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence, Span, crosses

Pair = tuple[Sentence, Sentence]  # gold, predicted
PER_SENTENCE = ("sequence", "subtree", "tree")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class Counts(NamedTuple):
    right: int = 0
    gold: int = 0
    predicted: int = 0

    @property
    def score(self) -> Score:
        """With nothing to find and nothing found, every figure is 100."""
        if not self.gold + self.predicted:
            return Score(100.0, 100.0, 100.0)
        return Score(
            100 * self.right / max(self.predicted, 1),
            100 * self.right / max(self.gold, 1),
            200 * self.right / (self.gold + self.predicted),
        )


class SentenceScores(NamedTuple):
    multiword: Counts
    sequence: Score
    subtree: Score
    tree: Score


def evaluate(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> dict[str, Score]:
    """`multiword`, `sequence`, `subtree` and `tree`. Both sides need the same words in the same order."""
    return summarise([score_sentence(*pair) for pair in align(gold, predicted)])


def align(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Pair]:
    """Pair the sentences in order, leaving out those whose gold has no annotation."""
    for number, (left, right) in enumerate(zip_longest(gold, predicted), 1):
        if left is None or right is None:
            short, long = ("gold", "predictions") if left is None else ("predictions", "gold")
            raise NestnpError(
                f"Sentence {number} is in the {long} but not in the {short}: {_name(left or right)}. "
                "Both sides need the same sentences in the same order."
            )
        if left.words != right.words:
            raise NestnpError(f"Sentence {number} differs: {_name(left)}. {_first_difference(left, right)}")
        if left.known != "nothing":
            yield left, right


def scored_nps(gold: Sentence, predicted: Sentence) -> frozenset[Span]:
    """The predicted multiword NPs that the gold can judge."""
    if gold.known != "minimal":
        return predicted.multiword_nps
    return frozenset(span for span in predicted.multiword_nps if not is_unknown(gold, span))


def is_unknown(gold: Sentence, span: Span) -> bool:
    """Minimal NPs say nothing about a larger NP around them."""
    return (
        gold.known == "minimal"
        and span not in gold.np_spans
        and any(contains(span, chunk) for chunk in gold.np_spans)
        and not any(crosses(span, chunk) for chunk in gold.np_spans)
    )


def items(gold: Sentence, predicted: Sentence) -> tuple[frozenset[Span], frozenset[Span]]:
    """Each side's multiword NPs and nouns. A word counts only if both sides say whether it is a noun."""
    gold_nouns = ((word, word + 1) for word in gold.nouns if _says_if_noun(predicted, word))
    predicted_nouns = ((word, word + 1) for word in predicted.nouns if _says_if_noun(gold, word))
    return gold.multiword_nps.union(gold_nouns), scored_nps(gold, predicted).union(predicted_nouns)


def right_subtrees(gold: frozenset[Span], predicted: frozenset[Span]) -> frozenset[Span]:
    """The shared items with no missing or extra item inside them."""
    wrong = gold ^ predicted
    return frozenset(span for span in gold & predicted if not any(contains(span, other) for other in wrong))


def score_sentence(gold: Sentence, predicted: Sentence) -> SentenceScores:
    wanted, found = items(gold, predicted)
    nps = scored_nps(gold, predicted)
    whole = len(right_subtrees(wanted, found))
    return SentenceScores(
        multiword=Counts(len(nps & gold.multiword_nps), len(gold.multiword_nps), len(nps)),
        sequence=Counts(len(wanted & found), len(wanted), len(found)).score,
        subtree=Counts(whole, len(wanted), len(found)).score,
        tree=Score(100.0 * (whole == len(found)), 100.0 * (whole == len(wanted)), 100.0 * (wanted == found)),
    )


def summarise(sentences: Sequence[SentenceScores]) -> dict[str, Score]:
    if not sentences:
        raise NestnpError("There is nothing to score: the gold has no annotated sentence.")
    scores = {"multiword": total(sentence.multiword for sentence in sentences).score}
    for name in PER_SENTENCE:
        columns = zip(*(getattr(sentence, name) for sentence in sentences), strict=True)
        scores[name] = Score(*map(fmean, columns))
    return scores


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _says_if_noun(sentence: Sentence, word: int) -> bool:
    return sentence.nouns_known or word in sentence.nouns or bool(sentence.tags and sentence.tags[word])


def _name(sentence: Sentence) -> str:
    opening = " ".join(sentence.words[:8]) + (" …" if len(sentence.words) > 8 else "")
    return f"“{opening}” ({', '.join(filter(None, [sentence.document, f'id {sentence.id}']))})"


def _first_difference(gold: Sentence, predicted: Sentence) -> str:
    pairs = enumerate(zip_longest(gold.words, predicted.words), 1)
    number, words = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    left, right = (f"“{word}”" if word else "missing" for word in words)
    return (
        f"Word {number} is {left} in the gold and {right} in the predictions. "
        "Predict from the gold's own words, in the same order."
    )
