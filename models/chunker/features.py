"""Basic features, and the templates that combine them."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nestnp.core.text import STRAIGHT

Basic = tuple[str, int]  # a column, and how many words to the right it is read
Template = tuple[Basic, ...]
Integers = NDArray[np.integer]

UNKNOWN, OUTSIDE, FIRST_VALUE = 0, 1, 2
MOST_KEYS = 2**53  # of one template, so that those of a thousand fit in 63 bits
SPELLINGS = {"``": '"', "''": '"', "`": "'", "—": "--", "–": "--", "…": "..."} | {
    f"-{side}{kind}b-": bracket
    for kind, pair in {"r": "()", "s": "[]", "c": "{}"}.items()
    for side, bracket in zip("lr", pair, strict=True)
}
DIGIT = re.compile(r"\d")
NUMBER = re.compile(r"[-+.]?\d[\d.,:/\\]*")


def plain(word: str) -> str:
    """In lower case, with straight quotes and every digit 0."""
    word = word.lower()
    return word if word.isalpha() else SPELLINGS.get(word) or DIGIT.sub("0", word.translate(STRAIGHT))


def word_form(word: str) -> str:
    if not word.isalpha():
        return "number" if NUMBER.fullmatch(word) else "other"
    if word.isupper():
        return "upper"
    return "capitalised" if word[0].isupper() else "lower"


def shape(word: str) -> str:
    """ "Mid-1990s" is "Xx-0x"."""
    letters = ("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word[:24])
    return re.sub(r"(.)\1+", r"\1", "".join(letters).translate(STRAIGHT))


# The column "pos" is given. These are read off the word.
COLUMNS: dict[str, Callable[[str], str]] = {
    "word": plain,
    "form": word_form,
    "shape": shape,
    "prefix1": lambda word: plain(word)[:1],
    "prefix3": lambda word: plain(word)[:3],
    "suffix1": lambda word: plain(word)[-1:],
    "suffix2": lambda word: plain(word)[-2:],
    "suffix3": lambda word: plain(word)[-3:],
    "suffix4": lambda word: plain(word)[-4:],
}


class Tokens(NamedTuple):
    """Sentences laid end to end."""

    words: list[str]
    tags: list[str]
    lengths: Integers

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], tags: Sequence[Sequence[str]] = ()) -> "Tokens":
        """Capitals say nothing in a sentence that has no lower case, so such a one is read in lower case."""
        cased = (map(str.lower, words) if "".join(words).isupper() else words for words in sentences)
        lengths = np.array([len(words) for words in sentences], np.intp)
        return cls(list(chain.from_iterable(cased)), list(chain.from_iterable(tags)), lengths)

    def columns(self, names: Sequence[str]) -> dict[str, tuple[Integers, list[str]]]:
        """For each column, a list of values and each token's index in it."""
        indices, words = number(self.words)
        return {
            name: number(self.tags) if name == "pos" else (indices, list(map(COLUMNS[name], words)))
            for name in names
        }


def number(items: Sequence[str]) -> tuple[Integers, list[str]]:
    """Each item's index among the distinct ones, and those."""
    distinct = {item: index for index, item in enumerate(dict.fromkeys(items))}
    return np.fromiter(map(distinct.__getitem__, items), np.intp, len(items)), list(distinct)


class Vocabulary:
    """The values that each column had in training."""

    def __init__(self, values: dict[str, list[str]]) -> None:
        self.values = values
        self._ids = {name: {v: id for id, v in enumerate(each, FIRST_VALUE)} for name, each in values.items()}

    @classmethod
    def of(cls, tokens: Tokens, names: Sequence[str]) -> "Vocabulary":
        """The commonest values come first."""
        values = {}
        for name, (indices, listed) in tokens.columns(names).items():
            counts = pd.Series(np.bincount(indices), listed).groupby(level=0, sort=False).sum()
            values[name] = list(counts.sort_values(ascending=False, kind="stable").index)
        return cls(values)

    def size(self, column: str) -> int:
        return len(self.values[column]) + FIRST_VALUE

    def key_count(self, template: Template) -> int:
        return prod(self.size(column) for column, _ in template)

    def read(self, tokens: Tokens, basics: Sequence[Basic]) -> Integers:
        """The basic features' values: (basics, tokens)."""
        reach = max(abs(offset) for _, offset in basics)
        gaps = reach * np.arange(1, len(tokens.lengths) + 1)
        places = np.arange(len(tokens.words)) + np.repeat(gaps, tokens.lengths)
        padded = {}
        for name, (indices, listed) in tokens.columns(list(self.values)).items():
            ids = np.array([self._ids[name].get(value, UNKNOWN) for value in listed], np.int32)
            padded[name] = np.full(places[-1] + reach + 1, OUTSIDE, np.int32)
            padded[name][places] = ids[indices]
        return np.stack([padded[name][places + offset] for name, offset in basics])


class Templates:
    """Gives every combination of a template's values a key of its own."""

    def __init__(self, templates: Sequence[Template], vocabulary: Vocabulary) -> None:
        self.templates, self.vocabulary = list(templates), vocabulary
        self.basics = sorted(set(chain.from_iterable(templates)))
        self._firsts = list(accumulate(map(vocabulary.key_count, templates), initial=0))
        self._digits = [
            [(self.basics.index(basic), vocabulary.size(basic[0])) for basic in each] for each in templates
        ]

    def __len__(self) -> int:
        return len(self.templates)

    def read(self, tokens: Tokens) -> Integers:
        return self.vocabulary.read(tokens, self.basics)

    def keys(self, values: Integers, template: int) -> Integers:
        """One template's key for each token, from what `read` gave."""
        (first, _), *rest = self._digits[template]
        keys = values[first].astype(np.int64)
        for basic, size in rest:
            keys *= size
            keys += values[basic]
        keys += self._firsts[template]
        return keys
