"""Square brackets: `[NP [NP the bus] to [NP York]]`, and whole trees as linguists type them."""

import re
from collections.abc import Iterable, Iterator

from nestnp.core import limits
from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.bracketed import Token, bracket, build, read_blocks, top_level
from nestnp.core.formats.escapes import escape, spell
from nestnp.core.formats.labels import ROOTS, category, is_phrase
from nestnp.core.formats.sources import only_sentence, same_tree
from nestnp.core.formats.tree_blocks import is_comment, tree_blocks
from nestnp.core.noun_phrases import listed_nps
from nestnp.core.sentence import Phrase, Sentence, Source

PIECE = re.compile(r"\[|\](?:_?\{?(?:[A-Z][A-Za-z]*P|S)\}?(?![^\s\[\].,;!?]))?|[^\s\[\]]+")
# qtree's dot or a subscript's underscore, a category, and then bars, indices and function tags.
LABEL = re.compile(r"[._]?\{?([A-Za-z]+\$?['’′]*)\}?(?:[\d₀-₉ᵢⱼ]*|[_^].*|([-=].*))")
WORD_LABELS = re.compile(
    r"(?:[A-Z]+\$?|[A-Za-z]+P|[vn]|PropN|Pronoun|Noun|Name|Verb"
    r"|Det|Art|Adj|Adv|Aux|Prep|Pro|Pron|Conj|Comp|Neg|Num|Poss|Deg|Mod|Infl|Part|Punct)['’′]*"
)
LOWER_CASE = {"np", "vp", "pp", "dp", "ap", "cp", "tp", "s", "n", "v", "det", "adj"}
EXAMPLE_NUMBER = re.compile(r"(?:\(?\d{1,3}[a-z]?[.)]\s*)?(?:[a-z][.)]\s*)?(?=\[[._]?(?:S|[CTIV]P)\b)")
SENTENCES = ROOTS | {"S", "CP", "TP", "IP"}


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError]:
    return read_blocks(tree_blocks(lines, "[]"), file, "[]", parse)


def parse(text: str, number: int = 1) -> Iterator[Sentence]:
    """The sentences of text whose brackets balance."""
    if is_comment(text):
        return
    example = EXAMPLE_NUMBER.match(text)
    tokens = _tokens(text[example.end() :] if example else text)
    spans = top_level(tokens) or []
    several = len(spans) > 1 and all(
        tokens[start][2] and tokens[start][2][1:] in SENTENCES for start, _ in spans
    )
    for part in [tokens[start:end] for start, end in spans] if several else [tokens]:
        labels = {
            category(tag or opener[1:]) for tag, _, opener, _ in part if opener or is_phrase(category(tag))
        }
        known = "nps" if labels - ROOTS <= {"NP"} else "tree"
        source = None if several else Source("brackets", text)
        if sentence := build(part, typed=True, id=str(number), known=known, source=source):
            number += 1
            yield sentence


def _tokens(text: str) -> list[Token]:
    """The tokens that the same tree would have in round brackets."""
    tokens: list[Token] = []
    path: list[int] = []
    for piece in PIECE.findall(text):
        if piece == "[":
            path.append(len(tokens))
            limits.check_nesting(len(path))
            tokens.append(("", "", "(", ""))
        elif piece[0] != "]":
            tokens.append(("", "", "", piece))
        elif not path:
            raise InvalidSentence("A closing bracket comes before its opening bracket. Remove or move it.")
        else:
            start = path.pop()
            first = tokens[start + 1][3] if start + 1 < len(tokens) else ""
            label = piece.strip("]_{}")
            if not label and first:
                label = _label(first)
                del tokens[start + 1]
            if not label and path:
                raise InvalidSentence("A bracket has no label. Start it with one, as in [NP the dog].")
            if len(tokens) == start + 2 and tokens[-1][3] and label not in ROOTS:
                tokens[start:] = [(label, tokens[-1][3], "", "")]
            elif len(tokens) == start + 1:
                raise InvalidSentence(f"“[{label}]” is empty. Give it a word, or remove it.")
            else:
                tokens[start] = ("", "", f"({label}", "")
                tokens.append(("", "", "", ""))
    return tokens


def _label(typed: str) -> str:
    if typed in ROOTS or typed in ("-NONE-", "-LRB-", "-RRB-") or not any(map(str.isalnum, typed)):
        return typed
    if match := LABEL.fullmatch(typed):
        name = match[1].upper() if match[1] in LOWER_CASE - {"n", "v"} else match[1]
        if WORD_LABELS.fullmatch(name):
            return name + (match[2] or "")
    raise InvalidSentence(
        f"“[{typed[:40]}” does not start with a label. Write one, as in [NP the dog]. "
        "A bracket that is a word is written -LSB- or -RSB-."
    )


def write(sentences: Iterable[Sentence], steps: bool = False) -> Iterator[str]:
    for sentence in sentences:
        yield (
            (_as_typed(sentence) or to_string(sentence)) + "\n" + ("".join(_steps(sentence)) if steps else "")
        )


def to_string(sentence: Sentence) -> str:
    """The words on one line, with brackets around the NPs."""
    phrases = [Phrase(*span, "NP") for span in listed_nps(sentence)]
    line = bracket(phrases, [escape(word, "[]") for word in sentence.words], "[]")
    return spell(line[0]) + line[1:] if is_comment(line) else line


def _as_typed(sentence: Sentence) -> str | None:
    if not sentence.source or sentence.source.format != "brackets":
        return None
    old = only_sentence(read([sentence.source.text], ""), sentence.words)
    return sentence.source.text if old and same_tree(old, sentence) else None


def _steps(sentence: Sentence) -> Iterator[str]:
    """Comments that show each step's segments, with the tag of each pipe between them."""
    words = [escape(word, "[]") for word in sentence.words]
    for number, step in enumerate(sentence.steps, 1):
        segments = (" ".join(words[start:end]) for start, end in step.segments)
        pipes = [*(f" |{tag}| " for tag in step.pipes), ""]
        line = "".join(segment + pipe for segment, pipe in zip(segments, pipes, strict=True))
        yield f"# step {number}{' (forced)' * step.forced}: {line}\n"
