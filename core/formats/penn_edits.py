"""An edited Penn tree keeps the function tags, indices and traces of all that the edit left alone."""

from collections import defaultdict
from dataclasses import dataclass, field

from nestnp.core.formats.bracketed import EMPTY, TOKEN, is_word
from nestnp.core.formats.labels import ROOTS, category
from nestnp.core.sentence import Sentence


@dataclass(eq=False)
class _Bracket:
    label: str
    start: int  # in words
    opens_at: int  # in characters
    parent: "_Bracket | None"
    end: int = 0
    kept: bool = False


@dataclass
class _Source:
    leaves: list[tuple[str, str]] = field(default_factory=list)  # each word's tag and spelling
    brackets: list[_Bracket] = field(default_factory=list)
    # Subtrees with no words: the number of words before each, its parent and its text.
    empties: list[tuple[int, _Bracket | None, str]] = field(default_factory=list)


def with_edits(source: str, sentence: Sentence, leaves: list[str], root: str) -> str | None:
    """The sentence's tree, dressed as its source. None if the source is not a tagged tree of its words."""
    old = _read(source)
    if old is None or len(old.leaves) != len(leaves) or not sentence.tags:
        return None
    unused: dict[tuple[int, int, str], list[_Bracket]] = defaultdict(list)
    for bracket in reversed(old.brackets):
        unused[bracket.start, bracket.end, category(bracket.label)].append(bracket)
    opening: dict[int, list[_Bracket]] = defaultdict(list)
    closing: dict[int, list[_Bracket]] = defaultdict(list)
    for start, end, label, _ in sentence.phrases:
        same = unused[start, end, label]
        bracket = same.pop() if same else _Bracket(label, start, 0, None, end)
        bracket.kept = True
        opening[start].append(bracket)
        closing[end].insert(0, bracket)
    # An empty subtree stays in its nearest ancestor that is left. Only at an edge is there a choice.
    empties: dict[tuple[int, _Bracket | None], list[str]] = defaultdict(list)
    for place, host, text in old.empties:
        while host and not host.kept:
            host = host.parent
        empties[place, host if host and place in (host.start, host.end) else None].append(f" {text}")
    pieces = []
    for place in range(len(leaves) + 1):
        for bracket in closing[place]:
            pieces += [*empties[place, bracket], ")"]
        pieces += empties[place, None]
        for bracket in opening[place]:
            pieces += [f" ({bracket.label}", *empties[place, bracket]]
        if place < len(leaves):
            tag, word = old.leaves[place]
            same_tag = category(tag) == sentence.tags[place] or tag == "CODE"
            pieces.append(f" ({tag} {word})" if same_tag else f" {leaves[place]}")
    if root in ROOTS and old.brackets and old.brackets[0].label in ROOTS:
        root = old.brackets[0].label
    return f"({root}{''.join(pieces)})"


def _read(text: str) -> _Source | None:
    found, current, trace = _Source(), None, False
    for match in TOKEN.finditer(text):
        tag, word, opener, bare = match.groups()
        place = len(found.leaves)
        if word and is_word(tag, word):
            found.leaves.append((tag, word))
        elif word or (bare and trace):
            found.empties.append((place, current, match[0] if word else f"({EMPTY} {bare})"))
        elif opener:
            current = _Bracket(opener[1:].lstrip(), place, match.start(), current)
            found.brackets.append(current)
        elif bare and bare != EMPTY:
            return None
        elif not bare and current:
            current.end = place
            if current.start == place:
                while found.empties and found.empties[-1][1] is current:
                    found.empties.pop()
                found.empties.append((place, current.parent, text[current.opens_at : match.end()]))
            current = current.parent
        trace = bare == EMPTY
    return found
