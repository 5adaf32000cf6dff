"""Entropy-guided templates: the features along the paths of decision trees that predict the tag.

A node splits on all the values of one basic feature, as in C4.5. scikit-learn's trees are binary, and
would spend their depth on the values of a single feature.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from nestnp.models.chunker.features import FIRST_VALUE, Basic, Integers, Template

COMMON_VALUES = 200  # rarer words are one value to the tree, or they would explain everything
FEWEST_TOKENS = 50  # in a node that is split
TREES = 6


def induce_templates(
    values: Integers, tags: Integers, basics: Sequence[Basic], largest: int, count: int
) -> list[Template]:
    """Every basic feature by itself, and the `count` combinations whose splits gain most information.

    Each tree grows without the roots of those before it, so that not all templates share one feature.
    """
    values = np.minimum(values, COMMON_VALUES + FIRST_VALUE).astype(np.uint8)
    gains: Counter[frozenset[int]] = Counter()
    allowed = list(range(len(basics)))
    for _ in range(TREES):
        grown = _grow(values, tags, allowed, largest)
        if not grown:
            break
        gains |= grown
        allowed = [basic for basic in allowed if frozenset([basic]) not in grown]
    paths = [path for path, _ in gains.most_common() if len(path) > 1][:count]
    return [(basic,) for basic in basics] + [tuple(basics[basic] for basic in sorted(path)) for path in paths]


def _grow(values: Integers, tags: Integers, allowed: list[int], depth: int) -> Counter[frozenset[int]]:
    """The information that one tree gains at the end of each path."""
    gains: Counter[frozenset[int]] = Counter()
    nodes: list[tuple[Integers, frozenset[int]]] = [(np.arange(len(tags)), frozenset())]
    while nodes:
        tokens, path = nodes.pop()
        present, here = np.unique(tags[tokens], return_inverse=True)
        choices = [basic for basic in allowed if basic not in path]
        if len(present) < 2 or not choices:
            continue
        before = _cost(np.zeros_like(here), here, len(present))
        cost, best = min((_cost(values[basic, tokens], here, len(present)), basic) for basic in choices)
        if cost >= before:
            continue
        path |= {best}
        gains[path] += round(before - cost)
        if len(path) < depth:
            column = values[best, tokens]
            branches = np.flatnonzero(np.bincount(column) >= FEWEST_TOKENS)
            nodes += [(tokens[column == value], path) for value in branches]
    return gains


def _cost(values: Integers, tags: Integers, tag_count: int) -> float:
    """The tags' entropy given the values, in nats, plus one for each probability that it takes (Akaike)."""
    cells = np.bincount(values.astype(np.intp) * tag_count + tags)
    cells, totals = cells[cells > 0], np.bincount(values)
    return float(xlogy(totals, totals).sum() - xlogy(cells, cells).sum() + len(cells))
