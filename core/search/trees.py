"""The tree that a search sees: the normalised one, with its source's function tags and features."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from nestnp.core.formats import penn
from nestnp.core.formats.bracketed import EMPTY, TOKEN, is_word
from nestnp.core.formats.escapes import unescape
from nestnp.core.formats.labels import ROOTS, TOP, category
from nestnp.core.noun_phrases import find_heads
from nestnp.core.sentence import Sentence

Bracket = tuple[int, int, str]  # its first leaf, the one after its last, and its label
UNBRACKETED_TRACE = re.compile(r"(?<=[^\s(])\s+(-NONE-\s+[^\s()]+)")  # as in (NP-SBJ -NONE- *-1)
COLUMNS = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4, "deprel": 7}


class Tree(NamedTuple):
    phrases: list[Bracket]  # parents first
    tags: Sequence[str]  # "" where a leaf has none
    leaves: Sequence[str]
    real: Sequence[bool]  # for each leaf, whether it is a word and not a trace
    # Features are lines of "key=value": of the sentence, of each leaf, and of each phrase's head.
    about: str = ""
    leaf_features: Sequence[str] = ()
    phrase_features: Sequence[str] = ()


def tree_of(sentence: Sentence, traces: bool = False, annotation: bool = True) -> Tree:
    """Without the source's `annotation`, which takes most of the time, it is just the normalised tree."""
    length, source = len(sentence.words), sentence.source if annotation else None
    phrases = [phrase[:3] for phrase in sentence.phrases]
    about = f"document={sentence.document}\ngenre={sentence.genre}"
    tree = Tree(phrases, sentence.tags or [""] * length, sentence.words, [True] * length, about)
    if source and source.format == "penn":
        written = _read_penn(source.text)
        if sum(written.real) != length or (traces and EMPTY in written.tags):
            written = _read_penn(penn.to_string(sentence))  # which brings in any edits
        if traces and EMPTY in written.tags:
            tree = written._replace(about=about, leaves=list(map(unescape, written.leaves)))
        else:
            tree = tree._replace(phrases=_with_function_tags(phrases, written))
    elif source and source.format == "conllu":
        tree = _with_features(tree, sentence, source.text)
    if len(tree.leaves) > 1 and not (tree.phrases and tree.phrases[0][:2] == (0, len(tree.leaves))):
        features = ["", *tree.phrase_features] if tree.phrase_features else ()
        return tree._replace(phrases=[(0, len(tree.leaves), TOP), *tree.phrases], phrase_features=features)
    return tree


def _read_penn(text: str) -> Tree:
    """A tree as it is written, with its empty elements."""
    phrases: list[Bracket] = []
    tags: list[str] = []
    leaves: list[str] = []
    path = []
    if f" {EMPTY}" in text:
        text = UNBRACKETED_TRACE.sub(r" (\1)", text)
    for tag, word, opener, bare in TOKEN.findall(text):
        if word or bare:
            tags.append(tag)
            leaves.append(word or bare)
        elif opener:
            path.append(len(phrases))
            phrases.append((len(leaves), 0, opener[1:].lstrip()))
        elif path:
            start, _, label = phrases[place := path.pop()]
            phrases[place] = (start, len(leaves), label)
    phrases = [phrase for phrase in phrases if phrase[0] < phrase[1] and phrase[2] not in ROOTS]
    return Tree(phrases, tags, leaves, list(map(is_word, tags, leaves)))


def _with_function_tags(phrases: list[Bracket], written: Tree) -> list[Bracket]:
    """Each phrase with the label that the source has for the same span and category."""
    before = list(accumulate(written.real, initial=0))
    labels: dict[Bracket, list[str]] = {}
    for start, end, label in reversed(written.phrases):
        labels.setdefault((before[start], before[end], category(label)), []).append(label)
    return [(p[0], p[1], found.pop()) if (found := labels.get(p)) else p for p in phrases]


def _with_features(tree: Tree, sentence: Sentence, source: str) -> Tree:
    comments = re.findall(r"(?m)^#\s*([^=\n]*?)\s*=\s*(.*)", source)
    about = "\n".join([tree.about, *(f"{key.replace(' ', '_')}={value}" for key, value in comments)])
    rows = [row for line in source.split("\n") if (row := line.split("\t"))[0].isdigit() and len(row) == 10]
    if tuple(row[1] for row in rows) != sentence.words:
        return tree._replace(about=about)
    forms = {row[0]: row[1] for row in rows}
    features = [
        "\n".join(
            [
                *(f"{key}={row[column]}" for key, column in COLUMNS.items()),
                f"governor={forms.get(row[6], '')}",
            ]
        )
        + f"|{row[5]}|{row[9]}".replace("|", "\n")
        for row in rows
    ]
    heads = find_heads(sentence)
    of_heads = [features[heads[start, end]] for start, end, _ in tree.phrases]
    return tree._replace(about=about, leaf_features=features, phrase_features=of_heads)
