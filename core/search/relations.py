"""tgrep's relations. For nodes `a`, each gives the stretch of the forest where `b` can be, and a test."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nestnp.core.search.forest import Forest, Ints, Mask

Region = Callable[[Forest, Ints], tuple[Ints, Ints]]
Test = Callable[[Forest, Ints, Ints], Mask]


class Relation(NamedTuple):
    region: Region
    test: Test


def _inside(f: Forest, a: Ints) -> tuple[Ints, Ints]:
    return a + 1, f.end[a]


def _parent(f: Forest, a: Ints) -> tuple[Ints, Ints]:
    return f.parent[a], f.parent[a] + 1


def _earlier(f: Forest, a: Ints) -> tuple[Ints, Ints]:
    return f.root[a], a


def _later(f: Forest, a: Ints) -> tuple[Ints, Ints]:
    return f.end[a], f.end[f.root[a]]


def _family(f: Forest, a: Ints) -> tuple[Ints, Ints]:
    return f.parent[a] + 1, f.end[f.parent[a]] * (f.parent[a] >= 0)


def _child(f: Forest, a: Ints, b: Ints) -> Mask:
    return f.parent[b] == a


def _nth_child(n: int) -> Test:
    """The first is 1, and the last is -1."""
    return lambda f, a, b: _child(f, a, b) & (f.rank[b] == (n - 1 if n > 0 else f.children[a] + n))


def _sister(f: Forest, a: Ints, b: Ints) -> Mask:
    return (f.parent[a] == f.parent[b]) & (a != b)


def _left_edge(f: Forest, a: Ints, b: Ints) -> Mask:
    return f.first_leaf[a] == f.first_leaf[b]


def _right_edge(f: Forest, a: Ints, b: Ints) -> Mask:
    return f.end[a] == f.end[b]


def _both_ways(forward: str, backward: str, test: Test, there: Region, back: Region) -> dict[str, Relation]:
    return {forward: Relation(there, test), backward: Relation(back, lambda f, a, b: test(f, b, a))}


RELATIONS = {
    "=": Relation(lambda f, a: (a, a + 1), lambda f, a, b: a == b),
    "$": Relation(_family, _sister),
    **_both_ways("<", ">", _child, _inside, _parent),
    **_both_ways("<:", ">:", lambda f, a, b: _child(f, a, b) & (f.children[a] == 1), _inside, _parent),
    **_both_ways("<<", ">>", lambda f, a, b: b < f.end[a], _inside, _earlier),
    **_both_ways("<<,", ">>,", _left_edge, _inside, _earlier),
    **_both_ways("<<'", ">>'", _right_edge, _inside, _earlier),
    **_both_ways("<<:", ">>:", lambda f, a, b: _left_edge(f, a, b) & _right_edge(f, a, b), _inside, _earlier),
    **_both_ways("..", ",,", lambda f, a, b: f.end[a] <= b, _later, _earlier),
    **_both_ways(".", ",", lambda f, a, b: _left_edge(f, f.end[a], b) & (f.end[a] <= b), _later, _earlier),
    **_both_ways("$..", "$,,", lambda f, a, b: _sister(f, a, b) & (a < b), _family, _family),
    **_both_ways("$.", "$,", lambda f, a, b: _sister(f, a, b) & (f.end[a] == b), _family, _family),
}
SYNONYMS = {
    **{"<,": "<1", "<'": "<-1", "<-": "<-1", "<<1": "<<,", "<<-": "<<'"},
    **{">,": ">1", ">'": ">-1", ">-": ">-1", ">>1": ">>,", ">>-": ">>'"},
}


def relation(operator: str) -> Relation | None:
    operator = operator.replace("%", "$").replace("`", "'")
    operator = SYNONYMS.get(operator, operator)
    if nth := re.fullmatch(r"([<>])(-?[1-9]\d*)", operator):
        return _both_ways("<", ">", _nth_child(int(nth[2])), _inside, _parent)[nth[1]]
    return RELATIONS.get(operator)
