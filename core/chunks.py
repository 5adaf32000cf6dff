"""Flat chunks: their IOB2 tags, how a tree gives them, and which of its NPs they lose."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Literal

from nestnp.core.noun_phrases import is_conjunction, listed_nps
from nestnp.core.sentence import Node, Phrase, Sentence, Span

Fate = Literal["found", "missed", "inexpressible"]

# A label that is not listed is its own chunk type if it ends in P, as VP and ADJP do.
TYPES = {
    **dict.fromkeys(("NML", "NX", "NAC", "QP", "WHNP"), "NP"),
    **dict.fromkeys(("UCP", "IP", "CP", "TP", "TOP"), ""),
    **{"WH" + label: label for label in ("ADJP", "ADVP", "PP")},
    **{label: label for label in ("SBAR", "PRT", "INTJ", "LST")},
}
# These belong to the chunk that they modify, unless they hold a phrase of another kind.
MODIFIERS = frozenset({"ADJP", "ADVP", "WHADJP", "WHADVP", "AP", "QP", "NML", "NX", "NAC", "UCP", "CONJP"})
NEGATIONS = frozenset({"not", "n't", "n’t"})


def encode(chunks: Iterable[Phrase], length: int) -> list[str]:
    """The IOB2 tags of chunks that do not overlap."""
    tags = ["O"] * length
    for start, end, label, _ in chunks:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def from_iob2(tags: Sequence[str]) -> list[Phrase]:
    """Chunks as conlleval reads them: an I- that continues nothing starts one. E- and S- end one."""
    chunks: list[Phrase] = []
    start, current = 0, ""
    for index, tag in enumerate((*tags, "O")):
        prefix, label = tag[0], "" if tag == "O" else tag[2:] or "NP"
        if current and (label != current or prefix in "BS"):
            chunks.append(Phrase(start, index, current))
            current = ""
        if not current:
            start, current = index, label
        if current and prefix in "ES":
            chunks.append(Phrase(start, index + 1, current))
            current = ""
    return chunks


def iob2_tags(sentence: Sentence) -> list[str]:
    return encode(chunks_of(sentence), len(sentence.words))


def is_chunked(sentence: Sentence) -> bool:
    return sentence.known == "minimal" and all(a.end <= b.start for a, b in pairwise(sentence.phrases))


def minimal_nps(sentence: Sentence) -> tuple[Phrase, ...]:
    """The NPs that hold no other."""
    spans = sorted(sentence.np_spans, key=lambda span: (span[0], -span[1]))
    following = pairwise([*spans, (len(sentence.words), 0)])
    return tuple(Phrase(*span, "NP") for span, after in following if span[1] <= after[0])


def chunks_of(sentence: Sentence) -> tuple[Phrase, ...]:
    """A chunked sentence's own chunks, or those of a tree in the style of CoNLL-2000."""
    if is_chunked(sentence):
        return sentence.phrases
    if sentence.known != "tree":  # NPs alone do not say where a larger one's own words end
        return minimal_nps(sentence)
    owners, chunks, start = _owners(sentence), [], 0
    for owner, words in groupby(owners):
        end = start + len(list(words))
        label = _chunk_type(sentence, sentence.nodes[owner].phrase.label)
        first, last = _trimmed(sentence, (start, end), label)
        if label and first < last:
            chunks.append(Phrase(first, last, label))
        start = end
    return tuple(chunks)


def inexpressible_nps(tree: Sentence) -> list[Span]:
    """The tree's NPs that even a perfect row of chunks loses."""
    return [span for span, fate in np_fates(tree, tree).items() if fate == "inexpressible"]


def np_fates(tree: Sentence, chunked: Sentence) -> dict[Span, Fate]:
    """For each NP of the tree: the row has it, could have had it, or has no way to say it."""
    found, possible = ({c.span for c in chunks_of(s) if c.label == "NP"} for s in (chunked, tree))
    fates: dict[Span, Fate] = {}
    for span in listed_nps(tree):
        forms = {span, _trimmed(tree, span, "NP")}
        fates[span] = "found" if forms & found else "missed" if forms & possible else "inexpressible"
    return fates


def _chunk_type(sentence: Sentence, label: str) -> str:
    if label in sentence.np_labels:
        return "NP"
    return TYPES.get(label, label if label.endswith("P") else "")


def _owners(sentence: Sentence) -> list[int]:
    """The index of the node whose chunk each word is in: its lowest phrase, or one that this joins."""
    nodes = sentence.nodes
    modifiers: set[int] = set()
    for node in reversed(nodes):
        label, below = node.phrase.label, (id(child) for child in node.children if isinstance(child, Node))
        if label in MODIFIERS and label not in sentence.np_labels and modifiers.issuperset(below):
            modifiers.add(id(node))
    owners = [0] * len(sentence.words)
    joined: dict[int, int] = {}
    swallowed: set[int] = set()  # nodes that joined with all that they hold
    for index, node in enumerate(nodes):
        owner = joined.get(id(node), index)
        kind = _chunk_type(sentence, nodes[owner].phrase.label)
        if id(node) in swallowed:
            whole = [child for child in node.children if isinstance(child, Node)]
        else:
            whole = _modifiers_in(sentence, node, kind, modifiers)
        swallowed.update(map(id, whole))
        chain = _verb_chain(sentence, node, modifiers) if kind == "VP" else []
        joined.update((id(child), owner) for child in (*whole, *chain))
        for child in node.children:
            if isinstance(child, int):
                owners[child] = owner
    for word, tag in enumerate(sentence.tags[:-1]):
        if tag == "POS" and _chunk_type(sentence, nodes[owners[word + 1]].phrase.label) == "NP":
            owners[word] = owners[word + 1]  # [Ben] ['s sister]
    return owners


def _modifiers_in(sentence: Sentence, node: Node, kind: str, modifiers: set[int]) -> list[Node]:
    """The phrases that an NP, ADJP or ADVP takes into its chunk."""
    phrases = [child for child in node.children if isinstance(child, Node)]
    if kind not in ("NP", "ADJP", "ADVP", "AP"):
        return []
    if all(id(child) in modifiers for child in phrases):
        return phrases
    words = [child for child in node.children if isinstance(child, int) and not _is_filler(sentence, child)]
    first, last = (words[0], words[-1]) if words else (node.phrase.end, -1)

    def joins(child: Node) -> bool:
        start, _, label, _ = child.phrase
        if id(child) in modifiers:
            return start < last or TYPES.get(label) == kind
        return first < start < last and label in MODIFIERS  # "a state-of-the-art design"

    return list(filter(joins, phrases))


def _verb_chain(sentence: Sentence, node: Node, modifiers: set[int]) -> list[Node]:
    """What follows a VP's first words in its chunk, as in "has never wanted to go"."""
    first, *rest = node.children
    if node.phrase.label != "VP":
        return [first] if isinstance(first, Node) and first.phrase.label == "VP" else []
    if isinstance(first, Node) or _is_filler(sentence, first):
        return []
    chain: list[Node] = []
    adverbs: list[Node] = []
    for child in rest:
        if isinstance(child, int):
            if _is_filler(sentence, child):
                break
            chain, adverbs = chain + adverbs, []
        elif child.phrase.label == "ADVP" and id(child) in modifiers:
            adverbs.append(child)
        else:
            inner = child.children[0] if child.phrase.label == "S" else child
            if isinstance(inner, Node) and inner.phrase.label == "VP":
                return [*chain, *adverbs, child]
            break
    return chain


def _trimmed(sentence: Sentence, span: Span, label: str) -> Span:
    """Without punctuation and conjunctions at its edges. A bracket stays if its partner does."""
    if label == "CONJP":
        return span
    words, (start, end) = sentence.words, span
    while start < end and _is_filler(sentence, start):
        start += 1
    while start < end and (
        _is_filler(sentence, end - 1) or (label == "VP" and words[end - 1].lower() in NEGATIONS)
    ):
        end -= 1
    unclosed = words[start:end].count("(") - words[start:end].count(")")
    if unclosed > 0 and end < span[1] and words[end] == ")":
        end += 1
    elif unclosed < 0 and start > span[0] and words[start - 1] == "(":
        start -= 1
    return start, end


def _is_filler(sentence: Sentence, index: int) -> bool:
    """Punctuation or a conjunction."""
    word = sentence.words[index]
    if is_conjunction(sentence, index):
        return True
    if word.isalnum() or word in "%‰#§@" or (sentence.tags and sentence.tags[index] == "POS"):
        return False
    return all(letter == "`" or unicodedata.category(letter)[0] == "P" for letter in word)
