"""Penn Treebank trees."""

from collections.abc import Iterable, Iterator

from nestnp.core.errors import InputError
from nestnp.core.formats.bracketed import TOKEN, bracket, build, read_blocks, top_level
from nestnp.core.formats.escapes import escape
from nestnp.core.formats.labels import PARTIAL_ROOTS, TOP, written_tags
from nestnp.core.formats.tree_blocks import is_comment, tree_blocks
from nestnp.core.sentence import Sentence, Source

ROOT_LABELS = {known: label for label, known in PARTIAL_ROOTS.items()}


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError]:
    return read_blocks(tree_blocks(lines, "()"), file, "()", parse)


def parse(text: str, number: int = 1) -> Iterator[Sentence]:
    """The sentences of text whose brackets balance."""
    if is_comment(text):
        return
    tokens = TOKEN.findall(text)
    trees = [(tokens, text)]
    if (spans := top_level(tokens)) and len(spans) > 1:
        places = [match.span() for match in TOKEN.finditer(text)]
        trees = [(tokens[start:end], text[places[start][0] : places[end - 1][1]]) for start, end in spans]
    for tokens, text in trees:
        if sentence := build(tokens, id=str(number), source=Source("penn", text)):
            number += 1
            yield sentence


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return (to_string(sentence) + "\n" for sentence in sentences)


def to_string(sentence: Sentence) -> str:
    """One tree on one line."""
    if sentence.source and sentence.source.format == "penn":
        for old in parse(sentence.source.text):
            if (old.words, old.tags, old.phrases) == (sentence.words, sentence.tags, sentence.phrases):
                return sentence.source.text
    tags = (tag if tag.startswith("-") else escape(tag) for tag in written_tags(sentence))
    leaves = [f"({tag} {escape(word)})" for tag, word in zip(tags, sentence.words, strict=True)]
    phrases = [
        p._replace(label=escape(p.label))
        for p in sentence.phrases
        if (p.span, p.label) != ((0, len(leaves)), TOP)
    ]
    return f"({ROOT_LABELS.get(sentence.known, TOP)} {bracket(phrases, leaves, '()')})"
