"""Scores of predicted NPs against gold ones, in percent."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import fmean
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.core.evalb import COLLINS, Parameters, count_brackets
from nestnp.core.sentence import OTHER, Sentence, Span, crosses

Pair = tuple[Sentence, Sentence]  # gold, predicted
METRICS = {
    "multiword": "NPs of two words or more, over all spans. The strictest, and the headline.",
    "sequence": "Multiword NPs and nouns, averaged over sentences.",
    "subtree": "As sequence, but an NP is right only if all inside it is right too.",
    "tree": "The share of sentences in which every NP and noun is right.",
    "brackets": "EVALB’s labelled brackets: every phrase and its category, without punctuation.",
}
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
    def wrong(self) -> int:
        """Missing and extra."""
        return self.gold + self.predicted - 2 * self.right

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
    brackets: Counts | None  # None unless the gold is a full tree with categories
    categorised: bool | None  # whether the prediction names its other phrases; None if that does not show


def evaluate(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], parameters: Parameters = COLLINS
) -> dict[str, Score]:
    """`multiword`, `sequence`, `subtree`, `tree` and, if both sides have phrase categories, `brackets`."""
    return summarise([score_sentence(*pair, parameters) for pair in align(gold, predicted, parameters)])


def align(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], parameters: Parameters = COLLINS
) -> Iterator[Pair]:
    """Pair the sentences in order, leaving out those whose gold has no annotation.

    Raises at the first pair whose words differ. Labels that the gold counts as NPs count on both sides.
    """
    for number, (left, right) in enumerate(zip_longest(gold, predicted), 1):
        if left is None or right is None:
            short, long = ("gold", "predictions") if left is None else ("predictions", "gold")
            raise NestnpError(
                f"Sentence {number} is in the {long} but not in the {short}: {_name(left or right)}. "
                "Both sides need the same sentences in the same order."
            )
        if left.words != right.words and (difference := _first_difference(left, right, parameters)):
            raise NestnpError(f"Sentence {number} differs: {_name(left)}. {difference}")
        if not left.np_labels <= right.np_labels:
            right = replace(right, np_labels=left.np_labels | right.np_labels)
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


def score_sentence(gold: Sentence, predicted: Sentence, parameters: Parameters = COLLINS) -> SentenceScores:
    wanted, found = items(gold, predicted)
    nps = scored_nps(gold, predicted)
    whole = len(right_subtrees(wanted, found))
    full = gold.known == "tree" and all(phrase.label != OTHER for phrase in gold.phrases)
    return SentenceScores(
        multiword=Counts(len(nps & gold.multiword_nps), len(gold.multiword_nps), len(nps)),
        sequence=Counts(len(wanted & found), len(wanted), len(found)).score,
        subtree=Counts(whole, len(wanted), len(found)).score,
        tree=Score(100.0 * (whole == len(found)), 100.0 * (whole == len(wanted)), 100.0 * (wanted == found)),
        brackets=Counts(*count_brackets(gold, predicted, parameters)) if full else None,
        categorised=_is_categorised(predicted),
    )


def summarise(sentences: Sequence[SentenceScores]) -> dict[str, Score]:
    if not sentences:
        raise NestnpError("There is nothing to score: the gold has no annotated sentence.")
    scores = {"multiword": total(sentence.multiword for sentence in sentences).score}
    for name in PER_SENTENCE:
        columns = zip(*(getattr(sentence, name) for sentence in sentences), strict=True)
        scores[name] = Score(*map(fmean, columns))
    brackets = [sentence.brackets for sentence in sentences if sentence.brackets]
    categorised = {sentence.categorised for sentence in sentences}
    if brackets and (True in categorised or False not in categorised):
        scores["brackets"] = total(brackets).score
    return scores


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _is_categorised(sentence: Sentence) -> bool | None:
    others = {phrase.label for phrase in sentence.phrases} - sentence.np_labels - {"TOP"}
    if sentence.known != "tree" or others == {OTHER}:
        return False
    return True if others else None


def _says_if_noun(sentence: Sentence, word: int) -> bool:
    return sentence.nouns_known or word in sentence.nouns or bool(sentence.tags and sentence.tags[word])


def _name(sentence: Sentence) -> str:
    opening = " ".join(sentence.words[:8]) + (" …" if len(sentence.words) > 8 else "")
    return f"“{opening}” ({', '.join(filter(None, [sentence.document, f'id {sentence.id}']))})"


def _first_difference(gold: Sentence, predicted: Sentence, parameters: Parameters) -> str | None:
    for number, words in enumerate(zip_longest(gold.words, predicted.words), 1):
        if not parameters.same_word(*words):
            left, right = (f"“{word}”" if word else "missing" for word in words)
            return (
                f"Word {number} is {left} in the gold and {right} in the predictions. "
                "Predict from the gold's own words, in the same order."
            )
    return None
