"""Portuguese contractions and clitics as treebanks have them: "do" is "de o", and "vê-lo" is "vê lo"."""

import re
from collections.abc import Sequence

from nestnp.core.sentence import Span

Word = tuple[str, Span]

_ARTICLES = ["o", "a", "os", "as"]
_DISTAL = ["aquele", "aquela", "aqueles", "aquelas", "aquilo"]
_PRONOUNS = [
    *(stem + ending for stem in ("est", "ess", "el") for ending in ("e", "a", "es", "as")),
    *("isto", "isso", "um", "uma", "uns", "umas", "outro", "outra", "outros", "outras"),
    *_DISTAL,
]
CONTRACTIONS = {
    **{"d" + word: ("de", word) for word in (*_ARTICLES, *_PRONOUNS, "aí", "ali", "aqui")},
    **{"n" + word: ("em", word) for word in (*_ARTICLES, *_PRONOUNS)},
    **{"pel" + word: ("por", word) for word in _ARTICLES},
    **{"a" + word: ("a", word) for word in ("o", "os")},
    **{"à" + word[1:]: ("a", word) for word in ("a", "as", *_DISTAL)},
}
_CLITIC = re.compile(r"(\w*[aeiouáéêíóôãõmrsz])-(se|me|te|nos|vos|lhes?|[ln]?[oa]s?)", re.IGNORECASE)


def split_contractions(words: Sequence[Word]) -> list[Word]:
    split: list[Word] = []
    for (word, (start, end)), following in zip(words, [*(word for word, _ in words[1:]), ""], strict=True):
        lower = word.lower()
        if clitic := _CLITIC.fullmatch(word):
            split += [
                (clitic[1], (start, start + clitic.end(1))),
                (clitic[2], (start + clitic.start(2), end)),
            ]
        elif lower in CONTRACTIONS and not (lower == "nos" and _follows_pronoun(following)):
            first, second = CONTRACTIONS[lower]
            if len(word) > 1 and word.isupper():
                first, second = first.upper(), second.upper()
            elif word[0].isupper():
                first = first.capitalize()
            split += zip((first, second), word_offsets(word, (first, second), start), strict=True)
        else:
            split.append((word, (start, end)))
    return split


def word_offsets(token: str, words: Sequence[str], start: int = 0) -> list[Span]:
    """Share a token's characters among its words: in "do", "o" gets the o and "de" the rest.

    Words that cannot be told apart, as "a" and "a" in "à", get the same span.
    """
    end = len(token)
    spans: list[Span] = []
    for word in reversed(words[1:]):
        if len(word) >= end or token[end - len(word) : end].lower() != word.lower():
            break
        spans.append((start + end - len(word), start + end))
        end -= len(word)
    return [(start, start + end)] * (len(words) - len(spans)) + spans[::-1]


def _follows_pronoun(word: str) -> bool:
    """ "nos" is "us" before a verb. As "em os" it comes before a plural, a number or a name."""
    return word.islower() and not word.endswith("s")
