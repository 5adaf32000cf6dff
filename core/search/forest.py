"""Many trees as flat arrays, so that a relation is tested for all of their nodes at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from nestnp.core.search.trees import Tree

Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Forest:
    """Nodes are numbered in reading order, parents first. Node `a` dominates those before `end[a]`."""

    labels: list[str]  # of phrases, parts of speech and traces
    words: list[str]
    name: Ints  # an index into labels + words
    parent: Ints  # -1 for a root
    end: Ints
    is_token: Mask
    about: list[str]  # each tree's features
    features: list[str]
    feature: Ints  # an index into `features` for each node, or none if no node has any

    @cached_property
    def roots(self) -> Ints:
        return np.flatnonzero(self.parent < 0)

    @cached_property
    def tree(self) -> Ints:
        return np.cumsum(self.parent < 0, dtype=np.int32) - 1

    @cached_property
    def root(self) -> Ints:
        return self.roots[self.tree]

    @cached_property
    def children(self) -> Ints:
        return np.bincount(self.parent[self.parent >= 0], minlength=len(self.parent))

    @cached_property
    def rank(self) -> Ints:
        """Each node's place among its sisters, from 0."""
        order = np.argsort(self.parent, kind="stable")
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order)) - np.searchsorted(self.parent[order], self.parent[order])
        return rank

    @cached_property
    def first_leaf(self) -> Ints:
        """How many leaves come before each node, and before the end."""
        return np.concatenate([[0], np.cumsum(self.end == np.arange(1, len(self.end) + 1))])

    @cached_property
    def word_nodes(self) -> Ints:
        return np.flatnonzero(self.name >= len(self.labels))

    def spans(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The words that each node covers, counted within its sentence."""
        first = np.searchsorted(self.word_nodes, self.root[nodes])
        start, end = np.searchsorted(self.word_nodes, [nodes, self.end[nodes]])
        return start - first, end - first

    def names_of(self, nodes: Ints) -> list[str]:
        names = self.labels + self.words
        return [names[name] for name in self.name[nodes].tolist()]


def plant(trees: Sequence[Tree]) -> Forest:
    """Lay out the phrases, then the tags, then the leaves, and sort them by their first leaf."""
    phrases = [phrase for tree in trees for phrase in tree.phrases]
    tags, leaves = _flat(tree.tags for tree in trees), _flat(tree.leaves for tree in trees)
    real = np.array(_flat(tree.real for tree in trees), dtype=bool)
    offsets = np.cumsum([0, *(len(tree.leaves) for tree in trees)])
    shift = np.repeat(offsets[:-1], [len(tree.phrases) for tree in trees])
    has_tag, leaf = np.array(list(map(bool, tags)), dtype=bool), np.arange(len(leaves))
    first, last = (np.array([phrase[side] for phrase in phrases], dtype=int) + shift for side in (0, 1))
    first, last = np.r_[first, leaf[has_tag], leaf], np.r_[last, leaf[has_tag] + 1, leaf + 1]
    order = np.argsort(first, kind="stable")

    inner = [*(phrase[2] for phrase in phrases), *filter(None, tags)]
    labels, label_numbers = numbered([*inner, *compress(leaves, (~real).tolist())])
    words, word_numbers = numbered(list(compress(leaves, real.tolist())))
    leaf_numbers = np.empty(len(leaves), dtype=np.int32)
    leaf_numbers[real], leaf_numbers[~real] = word_numbers + len(labels), label_numbers[len(inner) :]

    features, feature = numbered([])
    if any(tree.leaf_features for tree in trees):
        of_phrases = _flat(tree.phrase_features or [""] * len(tree.phrases) for tree in trees)
        of_leaves = _flat(tree.leaf_features or [""] * len(tree.leaves) for tree in trees)
        features, feature = numbered([*of_phrases, *compress(of_leaves, tags), *of_leaves])
        feature = feature[order]

    end = np.searchsorted(first[order], last[order]).astype(np.int32)
    name = np.r_[label_numbers[: len(inner)], leaf_numbers][order]
    is_token = np.r_[np.zeros(len(phrases), dtype=bool), real[has_tag], real & ~has_tag][order]
    about = [tree.about for tree in trees]
    return Forest(labels, words, name, _parents(end), end, is_token, about, features, feature)


def numbered(strings: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct strings, and the index among them of each one given."""
    numbers = {string: number for number, string in enumerate(dict.fromkeys(strings))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))


def _flat(lists: Iterable[Sequence]) -> list:
    return list(chain.from_iterable(lists))


def _parents(end: Ints) -> Ints:
    """A node's parent is the last node before it that is one level higher."""
    nodes, size = np.arange(len(end)), len(end)
    depth = nodes - np.cumsum(np.bincount(end, minlength=size + 1))[:size]
    keys = np.sort(depth * size + nodes)
    found = keys[np.searchsorted(keys, (depth - 1) * size + nodes) - 1] % max(size, 1)
    return np.where(depth > 0, found, -1).astype(np.int32)
