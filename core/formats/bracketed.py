"""Turns one bracketed tree into a normalised sentence. Round and square brackets share this."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from nestnp.core import limits
from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.escapes import unescape
from nestnp.core.formats.labels import ROOTS, TOP, category, is_phrase, read_root, read_tags
from nestnp.core.formats.tree_blocks import Block, is_comment
from nestnp.core.sentence import Phrase, Sentence

# A token is a leaf (tag and word), an opening bracket with its label, a bare word, or else a closing bracket.
Token = tuple[str, str, str, str]
# Inside a leaf only ASCII white space ends a word: CRAFT has hair spaces in words.
TOKEN = re.compile(
    r"\(\s*+([^\s()]++)\s++([^\s()]++(?:[^\S \t\r\n]++[^\s()]++)*+)\s*+\)|(\(\s*+[^\s()]*+)|([^\s()]++)|\)"
)
EMPTY = "-NONE-"
CODE_BRACKETS = {
    **dict.fromkeys(["-LRB-", "<bracket>", "<curly>"], "-LRB-"),
    **dict.fromkeys(["-RRB-", "<$$bracket>", "<$$curly>"], "-RRB-"),
}


def is_word(tag: str, word: str) -> bool:
    """False of traces and of markup."""
    return tag != EMPTY and (tag != "CODE" or word in CODE_BRACKETS)


def build(tokens: Sequence[Token], *, typed: bool = False, **fields: Any) -> Sentence | None:
    """The sentence of balanced tokens, or None if it has no words. `typed` trees may mix in bare words."""
    words: list[str] = []
    tags: list[str] = []
    phrases: list[Phrase | None] = []
    path: list[tuple[int, int, str]] = []  # of each open bracket: its place in `phrases`, first word, label
    opened = trace = ""
    mostly_bare = typed or _is_mostly_bare(tokens)
    for tag, word, opener, bare in tokens:
        if word:
            if is_word(tag, word):
                tag = CODE_BRACKETS[word] if tag == "CODE" else category(tag)
                if tag == "NP" or (mostly_bare and is_phrase(tag)):
                    phrases.append(Phrase(len(words), len(words) + 1, tag))
                    tag = ""
                words.append(unescape(word))
                tags.append(unescape(tag) if "-U+" in tag or "-SP-" in tag else tag)
        elif opener:
            path.append((len(phrases), len(words), opener[1:].lstrip()))
            phrases.append(None)
            if len(path) > limits.MAX_NESTING:
                limits.check_nesting(len(path))
        elif bare:
            if not trace and bare != EMPTY:
                if not typed:
                    _check_bare_word(bare, path[-1][2] if path else None, mostly_bare)
                words.append(unescape(bare))
                tags.append("")
        elif opened:
            raise InvalidSentence(f"“{opened} )” is empty. Give it a word, or remove it.")
        elif not path:
            raise InvalidSentence("A closing bracket comes before its opening bracket. Remove or move it.")
        else:
            place, start, label = path.pop()
            if not path and (marks := read_root(label)) is not None:
                fields |= marks
                if marks.get("known", "tree") == "tree":
                    _close_root(phrases, place, (start, len(words)))
            elif label and start < len(words):
                phrases[place] = Phrase(start, len(words), category(label))
        opened, trace = opener, bare if bare == EMPTY else ""
    if not words:
        return None
    limits.check_length(len(words))
    return Sentence(tuple(words), tuple(filter(None, phrases)), **read_tags(tags), **fields)


def _is_mostly_bare(tokens: Sequence[Token]) -> bool:
    """Whether this is a tree without parts of speech, such as (S (NP the dog) (VP barked))."""
    if not (bare := sum(map(bool, map(itemgetter(3), tokens)))):
        return False
    return bare > sum(1 for tag, word, _, _ in tokens if word and not is_phrase(category(tag)))


def _check_bare_word(word: str, label: str | None, mostly_bare: bool) -> None:
    if label is None:
        raise InvalidSentence(f"“{word}” stands outside any tree. Remove it, or start its line with #.")
    if not mostly_bare or not (label in ROOTS or is_phrase(category(label))):
        raise InvalidSentence(
            f"“{word}” in ({label} …) has no brackets of its own. Write each word as (TAG word)."
        )


def _close_root(phrases: list[Phrase | None], place: int, span: tuple[int, int]) -> None:
    """A root is a phrase only if it branches."""
    first = next(filter(None, phrases[place:]), None)
    if span[1] - span[0] > 1 and (first is None or first.span != span):
        phrases[place] = Phrase(*span, TOP)


def read_blocks(
    blocks: Iterable[Block], file: str, brackets: str, parse: Callable[[str, int], Iterable[Sentence]]
) -> Iterator[Sentence | InputError]:
    """Sentences and errors. `parse` gets a balanced block's text and the number of its first sentence."""
    count = 0
    for block in blocks:
        try:
            if not is_comment(block.lines[0]):
                _check_block(block, brackets)
            for sentence in parse(" ".join([line.rstrip() for line in block.lines]), count + 1):
                count += 1
                yield sentence
        except InvalidSentence as error:
            count += 1
            yield InputError(str(error), file, block.line)


def _check_block(block: Block, brackets: str) -> None:
    if block.size > limits.MAX_SENTENCE_CHARACTERS:
        limit = f"{limits.MAX_SENTENCE_CHARACTERS:,}"
        raise InvalidSentence(
            f"This tree is longer than {limit} characters. Start each tree on its own line."
        )
    if not (count := abs(block.depth)):
        return
    what = f"{count} closing bracket{'s' * (count > 1)} “{brackets[1]}”"
    if block.depth > 0:
        raise InvalidSentence(f"The tree that starts here lacks {what}. Add what is missing.")
    raise InvalidSentence(f"The tree that starts here has {what} too many, or lacks an opening one.")


def top_level(tokens: Sequence[Token]) -> list[tuple[int, int]] | None:
    """Where each of several trees on a line starts and ends. None if a word stands outside them."""
    spans, depth, start = [], 0, 0
    for index, (_, word, opener, bare) in enumerate(tokens):
        if opener:
            depth += 1
        elif not depth:
            return None
        elif not (word or bare) and not (depth := depth - 1):
            spans.append((start, index + 1))
            start = index + 1
    return spans


def bracket(phrases: Sequence[Phrase], leaves: Sequence[str], brackets: str) -> str:
    """The leaves, with labelled brackets around the phrases."""
    before, after = [""] * len(leaves), [0] * len(leaves)
    for start, end, label, _ in phrases:
        before[start] += f"{brackets[0]}{label} "
        after[end - 1] += 1
    return " ".join(
        opens + leaf + brackets[1] * closes for opens, leaf, closes in zip(before, leaves, after, strict=True)
    )
