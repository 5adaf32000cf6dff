"""Matches a pattern against a forest, as joins over arrays of nodes."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nestnp.core.limits import MAX_SEARCH_SECONDS
from nestnp.core.search.forest import Forest, Ints, Mask
from nestnp.core.search.names import TooSlow, named, with_feature
from nestnp.core.search.parser import parse_pattern
from nestnp.core.search.relations import relation
from nestnp.core.search.syntax import (
    At,
    Bind,
    Condition,
    Either,
    Every,
    Feature,
    IsToken,
    Link,
    Named,
    Not,
    Same,
)

MAX_PAIRS = 4_000_000  # at a time, which bounds the memory


class Rows(NamedTuple):
    """Partial matches: which row of the input each comes from, and the nodes that have been given names."""

    origin: Ints
    bound: Ints  # a row for each match and a column for each name; -1 until it is given

    def take(self, which: Ints | Mask) -> "Rows":
        return Rows(self.origin[which], self.bound[which])


class _TooManyPairs(Exception):
    pass


class Search:
    """One pattern, run over any number of forests.

    Only matching counts toward the time limit. `pulse` is called often, and may raise to stop the search.
    """

    def __init__(
        self, pattern: str, time_limit: float = MAX_SEARCH_SECONDS, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self.pattern = parse_pattern(pattern)
        self.time_limit, self.pulse = time_limit, pulse
        self._names = sorted(self.pattern.references)
        self._spent = self._started = self._next_pulse = 0.0

    def nodes(self, forest: Forest) -> Ints:
        """The nodes that match, each once, in reading order."""
        self._forest = forest
        self._masks: dict[Condition, Mask] = {}
        self._started = time.monotonic()
        found = self._matching(np.flatnonzero(self._candidates(self.pattern.condition)))
        self._spent += time.monotonic() - self._started
        return found

    def _matching(self, nodes: Ints) -> Ints:
        unbound = np.full((len(nodes), len(self._names)), -1, dtype=np.int32)
        try:
            return nodes[self._holds(self.pattern.condition, nodes, unbound)]
        except _TooManyPairs:
            if len(nodes) == 1:
                raise TooSlow("This pattern can match in too many ways. Use fewer wildcards.") from None
        return np.concatenate([self._matching(half) for half in np.array_split(nodes, 2)])

    def _holds(self, condition: Condition, nodes: Ints, bound: Ints) -> Mask:
        holds = np.zeros(len(nodes), dtype=bool)
        holds[self._solve(condition, nodes, bound).origin] = True
        return holds

    def _solve(self, condition: Condition, nodes: Ints, bound: Ints) -> Rows:
        """Every way in which the condition holds of each node."""
        self._tick()
        rows = Rows(np.arange(len(nodes)), bound)
        if not len(nodes):
            return rows
        match condition:
            case Every(parts):
                for part in parts:
                    found = self._solve(part, nodes[rows.origin], rows.bound)
                    rows = Rows(rows.origin[found.origin], found.bound)
                return rows
            case Either(parts):
                return self._distinct([self._solve(part, nodes, bound) for part in parts], len(nodes))
            case Not(part):
                return rows.take(~self._holds(part, nodes, bound))
            case Link(operator, part):
                origin, targets = self._pairs(operator, nodes, self._candidates(part))
                if self._names:
                    found = self._solve(part, targets, bound[origin])
                    return self._distinct([Rows(origin[found.origin], found.bound)], len(nodes))
                good = np.zeros(len(self._forest.name), dtype=bool)  # without names, try each target once
                good[targets] = True
                once = np.flatnonzero(good)
                good[once] = self._holds(part, once, np.empty((len(once), 0), dtype=np.int32))
                return self._distinct([rows.take(origin[good[targets]])], len(nodes))
            case Bind(name):
                if name in self._names:
                    rows = Rows(rows.origin, bound.copy())
                    rows.bound[:, self._names.index(name)] = nodes
                return rows
            case Same(name):
                return rows.take(bound[:, self._names.index(name)] == nodes)
            case At(name, part):
                rows = rows.take(bound[:, self._names.index(name)] >= 0)
                found = self._solve(part, rows.bound[:, self._names.index(name)], rows.bound)
                return Rows(rows.origin[found.origin], found.bound)
        return rows.take(self._candidates(condition)[nodes])

    def _candidates(self, condition: Condition) -> Mask:
        """The nodes that could meet the condition, judging by the node alone."""
        if condition not in self._masks:
            self._tick()
            match condition:
                case Named(text):
                    mask = named(self._forest, text, self._tick)
                case Feature():
                    mask = with_feature(self._forest, condition, self._tick)
                case IsToken():
                    mask = self._forest.is_token
                case Every((first, *_)):
                    mask = self._candidates(first)
                case Either(parts):
                    mask = np.logical_or.reduce([self._candidates(part) for part in parts])
                case _:
                    mask = np.ones(len(self._forest.name), dtype=bool)
            self._masks[condition] = mask
        return self._masks[condition]

    def _pairs(self, operator: str, nodes: Ints, candidates: Mask) -> tuple[Ints, Ints]:
        """Each related pair, as an index into `nodes` and a candidate."""
        found = relation(operator)
        assert found
        targets = np.flatnonzero(candidates)
        low, high = np.searchsorted(targets, found.region(self._forest, nodes))
        counts = np.maximum(high - low, 0)
        if (total := counts.sum()) * max(1, len(self._names)) > MAX_PAIRS:
            raise _TooManyPairs
        origin = np.repeat(np.arange(len(nodes)), counts)
        targets = targets[np.arange(total) + (low - counts.cumsum() + counts)[origin]]
        related = found.test(self._forest, nodes[origin], targets)
        return origin[related], targets[related]

    def _distinct(self, tables: Sequence[Rows], inputs: int) -> Rows:
        origin, bound = (np.concatenate(columns) for columns in zip(*tables, strict=True))
        if not self._names:
            origin = np.flatnonzero(np.bincount(origin, minlength=inputs))
            return Rows(origin, np.empty((len(origin), 0), dtype=np.int32))
        if len(origin) > MAX_PAIRS:
            raise _TooManyPairs
        table = np.column_stack([origin, bound])
        new = np.r_[True, (table[1:] != table[:-1]).any(axis=1)][: len(table)]  # repeats are mostly adjacent
        return Rows(origin[new], bound[new])

    def _tick(self) -> None:
        if (now := time.monotonic()) < self._next_pulse:
            return
        self._next_pulse = now + 0.1
        self.pulse()
        if self._spent + now - self._started >= self.time_limit:
            raise TooSlow(
                f"The search was stopped at its limit of {self.time_limit:g} seconds. "
                "Name labels in place of wildcards, or search fewer sentences."
            )
