"""Sentences to and from NLTK's trees, and as a pandas table."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from nestnp.core.errors import InvalidSentence
from nestnp.core.formats import penn
from nestnp.core.formats.escapes import escape, escape_tag, spell
from nestnp.core.formats.labels import root_label, written_tags
from nestnp.core.formats.table import COLUMNS, np_rows
from nestnp.core.sentence import Sentence

if TYPE_CHECKING:
    import nltk
    import pandas as pd


def to_dataframe(sentences: Sentence | Iterable[Sentence]) -> "pd.DataFrame":
    """One row for each NP, with the columns of the CSV export. `parent` is an `np` of the same sentence."""
    import pandas as pd

    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    frame = pd.DataFrame([row for sentence in sentences for row in np_rows(sentence)], columns=list(COLUMNS))
    return frame.astype({"parent": "Int64", "confidence": "float64"})


def to_nltk(sentence: Sentence) -> "nltk.Tree":
    """The normalised tree. Leaves are spelled as in a treebank (-LRB-), so `str(tree)` reads back."""
    from nltk import Tree

    pairs = zip(written_tags(sentence), sentence.words, strict=True)
    leaves = [Tree(escape_tag(tag), [escape(word)]) for tag, word in pairs]
    trees: dict[int, Tree] = {}
    for node in reversed(sentence.nodes):
        children = [leaves[child] if isinstance(child, int) else trees[id(child)] for child in node.children]
        trees[id(node)] = Tree(escape(node.phrase.label) or root_label(sentence.known), children)
    root = trees[id(sentence.nodes[0])]
    return root[0] if len(root) == 1 and sentence.phrases and sentence.known == "tree" else root


def from_nltk(tree: "nltk.Tree") -> Sentence:
    """A parse tree, or a chunker's tree with (word, tag) leaves. It is normalised as a Penn tree is."""
    from nltk import Tree

    if not isinstance(tree, Tree):
        raise InvalidSentence(f"This is a {type(tree).__name__}, and not an nltk.Tree.")
    pieces: list[str] = []
    todo: list[Any] = [tree]
    while todo:  # NLTK's own methods recurse, and fail on deep trees
        item = todo.pop()
        if item is None:
            pieces[-1] += ")"
        elif isinstance(item, Tree):
            pieces.append(f"({_spelled(item.label())}")
            todo += [None, *reversed(item)]
        elif isinstance(item, tuple):
            pieces[0] = f"({root_label('minimal')}"
            pieces.append(f"({_spelled(item[1])} {_spelled(item[0])})")
        else:
            pieces.append(_spelled(item))
    for sentence in penn.parse(" ".join(pieces)):
        return sentence
    raise InvalidSentence("This tree has no words.")


def _spelled(text: object) -> str:
    """What a treebank would have escaped already stays as it is."""
    return re.sub(r"[\s()]", lambda match: spell(match[0]), str(text))
