"""Gold that names only NPs has no steps of its own. A model fills in the rest of the tree around them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nestnp.core.merge import Constraints
from nestnp.core.sentence import Sentence
from nestnp.models.parser import Parser


def constraints_of(gold: Sentence) -> Constraints:
    """All that partial gold says. IOB2 gives the minimal NPs, so only larger ones may be added."""
    others = frozenset(span for span, tag in gold.merges.items() if tag == "R" and gold.known == "nps")
    if gold.known == "nps":
        return Constraints(np=gold.np_spans, other=others, only_these_nps=True)
    return Constraints(np=gold.np_spans, not_np=frozenset(_holding_no_np(gold)) - gold.np_spans)


def _holding_no_np(gold: Sentence) -> Iterator[tuple[int, int]]:
    length = len(gold.words)
    for start in range(length):
        first_end = min((end for left, end in gold.np_spans if left >= start), default=length + 1)
        yield from ((start, end) for end in range(start + 1, first_end))


def complete(sentences: Sequence[Sentence], parser: Parser) -> list[Sentence]:
    """Full trees for all. Nouns and parts of speech stay as gold has them, known or not."""
    return [
        gold
        if gold.known == "tree"
        else replace(
            gold,
            phrases=parser.reparse(gold, constraints_of(gold)).phrases,
            np_labels=frozenset({"NP"}),
            known="tree",
            steps=(),
        )
        for gold in sentences
    ]
