"""The NPs of a sentence as lists and views show them: with heads, depths and whole conjuncts."""

from collections.abc import Iterator
from typing import NamedTuple

from nestnp.core.sentence import Node, Sentence, Span

CONJUNCTION_TAGS = frozenset({"CC", "CCONJ", "CONJ", "KN"})
CONJUNCTIONS = frozenset({"and", "or", "nor", "but", "&", "och", "eller", "samt", "e", "ou", "nem"})
NOMINAL_LABELS = frozenset({"NP", "NML", "NX", "WHNP", "NAC"})


class NounPhrase(NamedTuple):
    text: str
    start: int
    end: int
    head: str
    head_index: int
    depth: int
    parent: int | None  # an index into `sentence.noun_phrases`
    offsets: Span
    confidence: float | None

    @property
    def span(self) -> Span:
        return self.start, self.end


def listed_nps(sentence: Sentence) -> dict[Span, int]:
    """The span and depth of every NP, whole conjuncts included, in reading order, outermost first."""
    spans = set(sentence.np_spans)
    if any(is_conjunction(sentence, word) for word in range(len(sentence.words))):
        nps = (node for node in sentence.nodes if node.phrase.label in sentence.np_labels)
        spans.update((word, word + 1) for node in nps for word in _conjunct_nouns(sentence, node))
    depths: dict[Span, int] = {}
    ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] <= start:
            ends.pop()
        ends.append(end)
        depths[start, end] = len(ends)
    return depths


def list_noun_phrases(sentence: Sentence) -> tuple[NounPhrase, ...]:
    confidences = {p.span: p.confidence for p in sentence.phrases if p.label in sentence.np_labels}
    heads = find_heads(sentence)
    found: list[NounPhrase] = []
    path: list[int] = []
    for (start, end), depth in listed_nps(sentence).items():
        del path[depth - 1 :]
        head = heads.get((start, end), start)
        found.append(
            NounPhrase(
                text=sentence.text_of((start, end)),
                start=start,
                end=end,
                head=sentence.words[head],
                head_index=head,
                depth=depth,
                parent=path[-1] if path else None,
                offsets=(sentence.offsets[start][0], sentence.offsets[end - 1][1]),
                # A conjunct is as sure as its coordination.
                confidence=confidences.get((start, end), found[path[-1]].confidence if path else None),
            )
        )
        path.append(len(found) - 1)
    return tuple(found)


def is_conjunction(sentence: Sentence, word: int) -> bool:
    if sentence.tags and sentence.tags[word]:
        return sentence.tags[word] in CONJUNCTION_TAGS
    return sentence.words[word].lower() in CONJUNCTIONS


def find_heads(sentence: Sentence) -> dict[Span, int]:
    """The head word of each phrase, read as a nominal: from the source's heads, or else by rule."""
    heads: dict[Span, int] = {}
    for node in reversed(sentence.nodes[1:]):
        start, end = span = node.phrase.span
        outward = (w for w in range(start, end) if sentence.heads and not start <= sentence.heads[w] < end)
        candidates = [word for word in outward if _is_lexical(sentence, word)]
        if candidates:
            heads[span] = next((word for word in candidates if word in sentence.nouns), candidates[0])
        else:
            child = _head_child(sentence, node)
            heads[span] = child if isinstance(child, int) else heads[child.phrase.span]
    return heads


def _head_child(sentence: Sentence, node: Node) -> Node | int:
    """The last noun of the first compound; failing that the first nominal phrase, or the last word."""
    groups = _conjuncts(sentence, node)
    children = groups[0] if _coordinates_wholes(sentence, node) else node.children
    nominal = sentence.np_labels | NOMINAL_LABELS
    phrases = [child for child in children if isinstance(child, Node) and child.phrase.label in nominal]
    words = [child for child in children if isinstance(child, int) and _is_lexical(sentence, child)]
    if nouns := [word for word in words if word in sentence.nouns]:
        return nouns[-1]
    if phrases and (sentence.nouns_known or children[-1] not in words):
        return phrases[0]
    return words[-1] if words else children[0]


def _is_lexical(sentence: Sentence, word: int) -> bool:
    return any(map(str.isalnum, sentence.words[word])) and sentence.words[word] not in ("'s", "’s")


def _conjuncts(sentence: Sentence, node: Node) -> list[list[Node | int]]:
    """A node's children, grouped between its conjunctions and commas."""
    groups: list[list[Node | int]] = [[]]
    for child in node.children:
        if isinstance(child, int) and (is_conjunction(sentence, child) or sentence.words[child] in ",;.!?"):
            groups.append([])
        elif not (isinstance(child, int) and sentence.words[child].lower() in ("both", "either", "neither")):
            groups[-1].append(child)
    return [group for group in groups if group]


def _coordinates_wholes(sentence: Sentence, node: Node) -> bool:
    """True of "Alice and Ben". In "oil and gas prices" the conjuncts share a head, and neither is an NP."""
    if not any(isinstance(child, int) and is_conjunction(sentence, child) for child in node.children):
        return False
    groups = _conjuncts(sentence, node)
    return len(groups) > 1 and all(len(group) == 1 for group in groups)


def _conjunct_nouns(sentence: Sentence, node: Node) -> Iterator[int]:
    if _coordinates_wholes(sentence, node):
        for (child,) in _conjuncts(sentence, node):
            if isinstance(child, int) and child in sentence.nouns:
                yield child
