"""Which nodes have a given label, word or feature. Each distinct string is tested once."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from nestnp.core.errors import NestnpError
from nestnp.core.formats.labels import category
from nestnp.core.search.forest import Forest, Mask
from nestnp.core.search.syntax import Feature, Text

EXPRESSION_SECONDS = 2  # for one regular expression on one word


class TooSlow(NestnpError):
    """A search that was given up."""


def named(forest: Forest, text: Text, tick: Callable[[], None]) -> Mask:
    if text.expression:
        test = _test(text, tick)
        labels = [test(label) or test(category(label)) for label in forest.labels]
    else:
        wanted, *extras = _parts(text.literal, text.ignore_case)
        parts = (_parts(label, text.ignore_case) for label in forest.labels)
        labels = [have[0] == wanted and all(extra in have[1:] for extra in extras) for have in parts]
    return np.array([*labels, *map(_test(text, tick), forest.words)], dtype=bool)[forest.name]


def with_feature(forest: Forest, feature: Feature, tick: Callable[[], None]) -> Mask:
    """A node has its word's or its head's features, and its sentence's."""
    values, test = re.compile(rf"(?m)^{re.escape(feature.key)}=(.*)").findall, _test(feature.value, tick)

    def holding(bundles: list[str]) -> Mask:
        # A value may list several, as in PronType=Int,Rel.
        found = (
            [part for value in values(bundle) for part in {value, *value.split(",")}] for bundle in bundles
        )
        return np.array([any(map(test, parts)) for parts in found], dtype=bool)

    mask = holding(forest.about)[forest.tree]
    return mask | holding(forest.features)[forest.feature] if forest.features else mask


@lru_cache(maxsize=16384)
def _parts(label: str, ignore_case: bool) -> tuple[str, ...]:
    """The category, then the function tags and indices: NP, -SBJ, =2."""
    label = label.casefold() if ignore_case else label
    return category(label), *re.findall("[-=][^-=]*", label[len(category(label)) :])


def _test(text: Text, tick: Callable[[], None]) -> Callable[[str], bool]:
    if not (expression := text.expression):
        folded = text.literal.casefold()
        return (lambda string: string.casefold() == folded) if text.ignore_case else text.literal.__eq__

    def search(string: str) -> bool:
        tick()
        try:
            return expression.search(string, timeout=EXPRESSION_SECONDS) is not None
        except (TimeoutError, MemoryError):
            raise TooSlow(
                f"The regular expression /{expression.pattern}/ takes too long on “{string[:40]}”. "
                "Avoid a repeat inside a repeat."
            ) from None

    return search
