"""A parsed pattern. Each part is a condition on one node of a tree."""

from dataclasses import dataclass
from typing import NamedTuple

import regex

from nestnp.core.errors import NestnpError


class PatternError(NestnpError):
    """A fault in a pattern. The message quotes the pattern and points at the place."""

    def __init__(self, problem: str, pattern: str, position: int) -> None:
        super().__init__(problem, pattern, position)
        self.problem, self.pattern, self.position = problem, pattern, position

    @property
    def pointer(self) -> str:
        start = max(self.pattern.rfind("\n", 0, self.position) + 1, self.position - 60)
        line = self.pattern[start : self.position + 40].partition("\n")[0].replace("\t", " ")
        return f"{line}\n{' ' * (self.position - start)}^"

    def __str__(self) -> str:
        return f"{self.problem}\n{self.pointer}"


class Text(NamedTuple):
    """What a label, a word or a feature's value must be."""

    literal: str = ""
    expression: "regex.Pattern[str] | None" = None
    ignore_case: bool = False


@dataclass(frozen=True, eq=False)
class Named:
    text: Text


@dataclass(frozen=True, eq=False)
class Feature:
    key: str
    value: Text


@dataclass(frozen=True, eq=False)
class IsToken:
    """A word's part-of-speech node, or the word if it has none."""


@dataclass(frozen=True, eq=False)
class Every:
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True, eq=False)
class Either:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, eq=False)
class Not:
    part: "Condition"


@dataclass(frozen=True, eq=False)
class Link:
    """Some node in this relation to the node meets the condition."""

    operator: str
    part: "Condition"


@dataclass(frozen=True, eq=False)
class Bind:
    """Gives the node a name, for `Same` and `At`."""

    name: str


@dataclass(frozen=True, eq=False)
class Same:
    name: str


@dataclass(frozen=True, eq=False)
class At:
    """The node with this name meets the condition."""

    name: str
    part: "Condition"


Condition = Named | Feature | IsToken | Every | Either | Not | Link | Bind | Same | At


class Pattern(NamedTuple):
    condition: Condition
    references: frozenset[str]  # the names that are used after being given
    traces: bool  # whether it mentions empty elements, which are otherwise left out of the trees
    annotation: bool  # whether traces, function tags or features could change what it matches
