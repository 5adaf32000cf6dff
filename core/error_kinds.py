"""Sort wrong NPs into errors that a linguist would name.

One wrong attachment spoils several NPs. Each wrong NP is traced to its *pivot*: the word at which one tree
goes on with the NP and the other does not. What starts there names the kind, and NPs with the same pivot
are one error.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from nestnp.core.diff import diff
from nestnp.core.metrics import Counts, contains
from nestnp.core.noun_phrases import NOMINAL_LABELS, is_conjunction
from nestnp.core.sentence import OTHER, Node, Phrase, Sentence, Span


class Kind(StrEnum):
    PP = "PP attachment"
    COORDINATION = "Coordination"
    RELATIVE = "Relative clause"
    NONFINITE = "Participle or infinitive"
    APPOSITION = "Apposition"
    PARENTHETICAL = "Parenthetical"
    MODIFIER = "Adverb or adjective"
    POSSESSIVE = "Possessive"
    INNER = "Inner structure"
    CATEGORY = "Category"
    PUNCTUATION = "Punctuation"
    BOUNDARY = "Boundary"
    OTHER = "Other"


DESCRIPTIONS = {
    Kind.PP: "A prepositional phrase is attached to the wrong noun or verb.",
    Kind.COORDINATION: "The wrong phrases are joined, or a modifier covers the wrong conjuncts.",
    Kind.RELATIVE: "A relative or other finite clause is attached in the wrong place.",
    Kind.NONFINITE: "A participle or infinitive (“the man sitting there”) is attached in the wrong place.",
    Kind.APPOSITION: "Two NPs side by side (“Ann, my neighbour”) are one NP in only one tree.",
    Kind.PARENTHETICAL: "An aside in brackets is attached in the wrong place.",
    Kind.MODIFIER: "An adverb or adjective (“only”, “available now”) is inside the NP in only one tree.",
    Kind.POSSESSIVE: "The possessor (“the mayor’s”) has the wrong extent or structure.",
    Kind.INNER: "A compound, name or number is flat in one tree and has an NP inside it in the other.",
    Kind.CATEGORY: "Both trees have the phrase, but only one calls it an NP.",
    Kind.PUNCTUATION: "The NP is right but for punctuation at its edge.",
    Kind.BOUNDARY: "The NP starts or ends at the wrong word, or two NPs are run together.",
    Kind.OTHER: "The other tree has no NP near these words.",
}


def _table(names: dict[Kind, str]) -> dict[str, Kind]:
    return {name: kind for kind, group in names.items() for name in group.split()}


BY_LABEL = _table(
    {
        Kind.PP: "PP",
        Kind.COORDINATION: "CONJP",
        Kind.RELATIVE: "SBAR WHNP WHPP WHADVP",
        Kind.NONFINITE: "VP RRC",
        Kind.PARENTHETICAL: "PRN",
        Kind.MODIFIER: "ADVP ADJP",
    }
)
BY_TAG = _table(
    {
        Kind.PP: "IN ADP",
        Kind.RELATIVE: "WDT WP WP$ WRB SCONJ",
        Kind.NONFINITE: "TO VBG VBN",
        Kind.MODIFIER: "RB RBR RBS ADV",
        Kind.POSSESSIVE: "POS",
    }
)
# For trees that have neither categories nor parts of speech.
BY_WORD = _table(
    {
        Kind.PP: "of in on at for with from by to about into over under between near through without",
        Kind.RELATIVE: "that which who whom whose where when",
        Kind.POSSESSIVE: "'s ’s",
    }
)
SEPARATORS = frozenset({",", ";", ":", "--", "–", "—"})  # a lone hyphen joins words instead
OPENERS = frozenset("([{")


class Error(NamedTuple):
    kind: Kind
    missing: tuple[Span, ...]
    extra: tuple[Span, ...]  # crossing ones included

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.missing + self.extra


class Cost(NamedTuple):
    kind: Kind
    errors: int
    missing: int
    extra: int
    f1: float  # the points of `multiword` F1 that fixing them all would add


class _Cause(NamedTuple):
    kind: Kind
    pivot: int


def find_errors(gold: Sentence, predicted: Sentence) -> tuple[Error, ...]:
    """Every wrong multiword NP, each in exactly one error."""
    if gold.multiword_nps == predicted.multiword_nps:
        return ()
    groups: dict[_Cause, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for span, mark in diff(gold, predicted).marks.items():
        own, other = (gold, predicted) if mark == "missing" else (predicted, gold)
        groups[_cause(span, own, other)][mark != "missing"].append(span)
    ordered = sorted(groups.items(), key=lambda group: group[0].pivot)
    return tuple(Error(cause.kind, tuple(missing), tuple(extra)) for cause, (missing, extra) in ordered)


def rank_kinds(errors: Iterable[Error], counts: Counts) -> list[Cost]:
    """The kinds that occur, costliest first. `counts` are the corpus's multiword NPs."""
    groups = defaultdict(list)
    for error in errors:
        groups[error.kind].append(error)
    costs = []
    for kind, group in groups.items():
        missing, extra = sum(len(e.missing) for e in group), sum(len(e.extra) for e in group)
        fixed = Counts(counts.right + missing, counts.gold, counts.predicted + missing - extra)
        costs.append(Cost(kind, len(group), missing, extra, fixed.score.f1 - counts.score.f1))
    return sorted(costs, key=lambda cost: (-cost.f1, cost.kind))


def _cause(span: Span, own: Sentence, other: Sentence) -> _Cause:
    """Why `span` is an NP in `own` and not in `other`."""
    start, end = span
    first, after = core = _trim(own, span)
    twins = (twin for twin in other.np_spans - own.np_spans if _trim(own, twin) == core)
    if any(twins) or (after - first == 1 and core in own.np_spans | other.np_spans):
        return _Cause(Kind.PUNCTUATION, first)
    if same := [phrase.label for phrase in other.phrases if phrase.span == span]:
        return _Cause(Kind.INNER if same[-1] in ("NML", "NX", "NAC") else Kind.CATEGORY, start)
    causes = []
    # A phrase of the other tree takes in what follows this NP, or ends before this NP does.
    if reach := [p.end for p in other.phrases if start < p.start < end < p.end and _is_nominal(other, p)]:
        causes.append(_attachment((end, min(reach)), other, own))
    if cuts := [p.end for p in other.phrases if p.start < start < p.end < end]:
        causes.append(_attachment((max(cuts), end), own, other))
    parent = next(node for node in reversed(other.nodes) if contains(node.phrase.span, span))
    if _is_nominal(other, parent.phrase) and not causes:
        return _inside_np(span, own, other, parent)
    if shorter := [np[1] for np in other.np_spans if np[0] == start and np[1] < end]:
        causes.append(_attachment((max(shorter), end), own, other))
    if shorter := [np[0] for np in other.np_spans if start < np[0] and np[1] == end]:
        causes.append(_left_edge((start, min(shorter)), own, other))
    named = [cause for cause in causes if cause.kind != Kind.BOUNDARY]
    if causes:
        return (named or causes)[0]
    overlaps = any(np[0] < end and start < np[1] and not contains(np, span) for np in other.np_spans)
    return _Cause(Kind.BOUNDARY if overlaps else Kind.OTHER, start)


def _inside_np(span: Span, own: Sentence, other: Sentence, parent: Node) -> _Cause:
    """The other tree has these words directly in a larger NP."""
    start, end = span
    causes = []
    if end < parent.phrase.end:
        causes.append(_attachment((end, parent.phrase.end), other, own))
    if parent.phrase.start < start:
        causes.append(_left_edge((parent.phrase.start, start), other, own))
    if named := [cause for cause in causes if cause.kind != Kind.BOUNDARY]:
        return named[0]
    layered = parent.phrase.span in own.np_spans or any(
        contains(np, parent.phrase.span) and _children_include(own, np, span) for np in own.np_spans
    )
    return _Cause(Kind.INNER if layered else Kind.BOUNDARY, causes[0].pivot)


def _attachment(stretch: Span, host: Sentence, other: Sentence) -> _Cause:
    """Name the words that `host` adds to the right of an NP, by how they start."""
    pivot, end = stretch
    first = next((word for word in range(pivot, end) if not _is_punctuation(host, word)), None)
    if first is None:
        possessive = "POS" in (_tag(host, pivot), _tag(other, pivot))
        return _Cause(Kind.POSSESSIVE if possessive else Kind.PUNCTUATION, pivot)
    skipped = set(host.words[pivot:first])
    if skipped & OPENERS:
        return _Cause(Kind.PARENTHETICAL, pivot)
    if any(is_conjunction(side, first) for side in (host, other)):
        return _Cause(Kind.COORDINATION, pivot)
    for side in (host, other):
        phrase = next((p for p in side.phrases if p.start == first and p.end <= end), None)
        if phrase and phrase.label != OTHER:
            return _Cause(_phrase_kind(phrase, side, host, other, bool(skipped & SEPARATORS)), pivot)
    tag = _tag(host, first) or _tag(other, first)
    if skipped & SEPARATORS and (first in host.nouns or tag.startswith(("DT", "JJ", "CD", "PRP"))):
        return _Cause(_side_by_side(first, host, other), pivot)
    kind = BY_TAG.get(tag) if tag else BY_WORD.get(host.words[first].lower())
    return _Cause(kind or Kind.BOUNDARY, pivot)


def _phrase_kind(phrase: Phrase, side: Sentence, host: Sentence, other: Sentence, separated: bool) -> Kind:
    if phrase.label == "S":
        return Kind.NONFINITE if BY_TAG.get(_tag(side, phrase.start)) == Kind.NONFINITE else Kind.RELATIVE
    if phrase.label in side.np_labels and separated:
        return _side_by_side(phrase.start, host, other)
    preposition = BY_TAG.get(_tag(side, phrase.start)) == Kind.PP
    return BY_LABEL.get(phrase.label, Kind.PP if preposition else Kind.BOUNDARY)


def _left_edge(stretch: Span, host: Sentence, other: Sentence) -> _Cause:
    """Name the words that `host` adds to the left of an NP, by how they end."""
    start, pivot = stretch
    last = next((word for word in reversed(range(start, pivot)) if not _is_punctuation(host, word)), None)
    if last is None:
        return _Cause(Kind.PUNCTUATION, pivot)
    skipped = set(host.words[last + 1 : pivot])
    if any(is_conjunction(side, last) for side in (host, other)):
        while last > start and _is_punctuation(host, last - 1):
            last -= 1
        return _Cause(Kind.COORDINATION, last)
    if skipped & OPENERS:
        return _Cause(Kind.PARENTHETICAL, last + 1)
    if skipped & SEPARATORS:
        return _Cause(_side_by_side(pivot, host, other), last + 1)
    tag = _tag(host, last) or _tag(other, last)
    if tag == "POS":
        return _Cause(Kind.POSSESSIVE, last)
    return _Cause(Kind.MODIFIER if BY_TAG.get(tag) == Kind.MODIFIER else Kind.BOUNDARY, pivot)


def _side_by_side(word: int, host: Sentence, other: Sentence) -> Kind:
    """An NP after a comma is in a list if the NP around the comma has a conjunction, in either tree."""
    for side in (host, other):
        node = next(node for node in reversed(side.nodes) if contains(node.phrase.span, (word - 1, word + 1)))
        words = [child for child in node.children if isinstance(child, int)]
        if _is_nominal(side, node.phrase) and any(is_conjunction(side, child) for child in words):
            return Kind.COORDINATION
    return Kind.APPOSITION


def _children_include(sentence: Sentence, outer: Span, inner: Span) -> bool:
    return not any(contains(outer, s) and contains(s, inner) for s in sentence.merges.keys() - {outer, inner})


def _is_nominal(sentence: Sentence, phrase: Phrase) -> bool:
    return phrase.label in sentence.np_labels or phrase.label in NOMINAL_LABELS


def _tag(sentence: Sentence, word: int) -> str:
    return sentence.tags[word] if sentence.tags else ""


def _is_punctuation(sentence: Sentence, word: int) -> bool:
    return not any(letter.isalnum() or letter in "&%$€£#" for letter in sentence.words[word])


def _trim(sentence: Sentence, span: Span) -> Span:
    words = [word for word in range(*span) if not _is_punctuation(sentence, word)]
    return (words[0], words[-1] + 1) if words else span
