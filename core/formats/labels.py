"""What labels and parts of speech mean, in treebanks and as linguists type them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from nestnp.core.sentence import NOUN_TAGS, Known, Sentence

TOP = "TOP"
ROOTS = frozenset({"", "ROOT", "TOP", "VROOT", "S1"})
# A root's function tags say so when its tree is only part of the analysis, or a model's.
MARKED_ROOT = re.compile(r"TOP(?=-)(?:-(NPS|MINIMAL|NOTHING))?(?:-MODEL-(.+))?")
LONGEST_LABEL = 29  # that EVALB has room for
# Stand-ins for a part of speech: a noun, another word, and a word of which nothing is known.
NOUN, NOT_NOUN, UNKNOWN = "N", "O", "_"
NOUNS = NOUN_TAGS | {NOUN, "Noun", "Pron", "Pro", "PRO", "PropN", "Pronoun", "Name"}
CLAUSES = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ", "FRAG", "NML", "NX", "NAC", "PRN", "RRC", "R"})
TAGS_IN_P = frozenset(
    {"NNP", "PRP", "VBP", "WP", "RP", "NFP", "ADP", "P", "COMP", "PREP", "HYP", "SP", "COP"}
)


@lru_cache(maxsize=8192)
def category(label: str) -> str:
    """A label without its function tags and indices: `NP-SBJ=2` is an `NP`."""
    return label if label.startswith("-") else label[:1] + re.split("[-=]", label[1:])[0]


def is_phrase(label: str) -> bool:
    """Whether a category over one bare word, as in `[VP barked]`, is a phrase and not a part of speech."""
    return label in CLAUSES or (
        label.endswith(("P", "'", "’", "′")) and label not in TAGS_IN_P and label != "''"
    )


def root_label(known: Known, model: str = "") -> str:
    extent = "" if known == "tree" else f"-{known.upper()}"
    maker = "-MODEL-" + re.sub(r"[^A-Za-z0-9_.]", "-", model) if model else ""
    return f"{TOP}{extent}{maker}"[:LONGEST_LABEL]


def read_root(label: str) -> dict[str, Any] | None:
    """What a root's label says of the sentence. None if it is not a root's."""
    if label in ROOTS:
        return {}
    if not (marks := MARKED_ROOT.fullmatch(label)):
        return None
    return {"known": (marks[1] or "tree").lower(), "model": marks[2] or ""}


def read_tags(tags: Sequence[str]) -> dict[str, Any]:
    """A sentence's `tags`, `nouns` and `nouns_known`, from one tag or stand-in for each word."""
    used = set(tags)
    if used == {"XX"} and len(tags) > 1:  # what parsers print when they do not tag
        return {"nouns_known": False}
    blank = {"", UNKNOWN, NOT_NOUN}
    return {
        "nouns": [index for index, tag in enumerate(tags) if tag in NOUNS],
        "nouns_known": used.isdisjoint(("", UNKNOWN)),
        "tags": () if used <= {NOUN, *blank} else ["" if tag in blank else tag for tag in tags],
    }


def written_tags(sentence: Sentence) -> list[str]:
    """A part of speech for each word, or the stand-in that says what is known of it."""
    nouns, other = set(sentence.nouns), NOT_NOUN if sentence.nouns_known else UNKNOWN
    tags = sentence.tags or [""] * len(sentence.words)
    return [tag or (NOUN if word in nouns and other != UNKNOWN else other) for word, tag in enumerate(tags)]
