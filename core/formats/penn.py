"""Penn Treebank trees."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nestnp.core.errors import InputError
from nestnp.core.formats.bracketed import TOKEN, bracket, build, read_blocks, top_level
from nestnp.core.formats.escapes import escape, escape_tag
from nestnp.core.formats.labels import TOP, root_label, written_tags
from nestnp.core.formats.penn_edits import with_edits
from nestnp.core.formats.sources import only_sentence, same_tree
from nestnp.core.formats.tree_blocks import is_comment, tree_blocks
from nestnp.core.sentence import Phrase, Sentence, Source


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
    """One tree on one line, with the function tags and traces of its source."""
    source = sentence.source.text if sentence.source and sentence.source.format == "penn" else ""
    old = only_sentence(read([source], ""), sentence.words)
    if old and same_tree(old, sentence) and old.model == sentence.model:
        return source
    root, whole = root_label(sentence.known, sentence.model), Phrase(0, len(sentence.words), TOP)
    pairs = zip(written_tags(sentence), sentence.words, strict=True)
    leaves = [f"({escape_tag(tag)} {escape(word)})" for tag, word in pairs]
    phrases = [Phrase(*p.span, escape(p.label)) for p in sentence.phrases if p[:3] != whole[:3]]
    edited = old and with_edits(source, replace(sentence, phrases=tuple(phrases)), leaves, root)
    return edited or f"({root} {bracket(phrases, leaves, '()')})"
