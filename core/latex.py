"""A tree as LaTeX for the `forest` package."""

import unicodedata
from collections.abc import Iterator

from nestnp.core.canvas import code_point, printable
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Node, Sentence

# Past these, TeX runs out of page width, memory or grouping levels.
MAX_WORDS, MAX_CHARACTERS, MAX_LEVELS = 150, 1000, 40

ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
}
LIGATURES = {"--", "''", ",,", "<<", ">>"}
# The Greek letters that TeX's mathematics has, under their Unicode names but for one.
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
GREEK |= {letter: GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"}
PREAMBLE = r"""\documentclass[border=6pt]{standalone}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi
\usepackage[linguistics]{forest}"""
STAND_IN = r"""% Stand-ins for characters that pdfLaTeX lacks.
\newcommand{\standin}[3]{%
  \ifPDFTeX\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}"""
STYLES = r"""  np/.style={font=\bfseries, text=blue!65!black, for children={edge={thick, blue!65!black}}},
  other/.style={text=black!60},
  word/.style={tier=word, edge path'={(!u.parent anchor) --
    ([yshift=-12pt]!u.parent anchor -| .child anchor) -- (.child anchor)}}"""


def tree_latex(sentence: Sentence) -> str:
    """A whole document. Its `forest` environment can be pasted into another by itself."""
    check_size(sentence)
    roots = sentence.nodes[0].children
    if len(roots) == 1:
        lines = list(_lines(sentence, roots[0], 0))
    else:
        lines = ["[, phantom", *(line for root in roots for line in _lines(sentence, root, 1)), "]"]
    forest = "\n".join([r"\begin{forest}", STYLES, *lines, r"\end{forest}"])
    return "\n".join([PREAMBLE, *_stand_ins(forest), r"\begin{document}", forest, r"\end{document}", ""])


def check_size(sentence: Sentence) -> None:
    levels = {id(sentence.nodes[0]): 0}
    for node in sentence.nodes:
        levels.update((id(child), levels[id(node)] + 1) for child in node.children if isinstance(child, Node))
    characters = sum(_room(character) for word in sentence.words for character in printable(word))
    if len(sentence.words) > MAX_WORDS or characters > MAX_CHARACTERS or max(levels.values()) > MAX_LEVELS:
        raise NestnpError(
            f"This tree is too large for LaTeX: the limits are {MAX_WORDS} words, {MAX_CHARACTERS:,} "
            f"Latin letters and {MAX_LEVELS} levels. Export it as PDF instead."
        )


def _room(character: str) -> int:
    """One that pdfLaTeX may lack is printed as its code point, which is as wide as five wide letters."""
    return 5 if ord(character) > 0x17F and character not in GREEK else 1


def escape(text: str) -> str:
    text = printable(unicodedata.normalize("NFC", text))
    return "".join(
        ESCAPES.get(character, character) + "{}" * (text[index : index + 2] in LIGATURES)
        for index, character in enumerate(text)
    )


def _lines(sentence: Sentence, node: Node | int, level: int) -> Iterator[str]:
    indent = "  " * level
    if isinstance(node, int):
        word = f"[{{{escape(sentence.words[node])}}}, word]"
        tag = sentence.tags[node] if sentence.tags else ""
        yield f"{indent}[{{{escape(tag)}}}, other {word}]" if tag else indent + word
        return
    style = "np" if node.phrase.label in sentence.np_labels else "other"
    yield f"{indent}[{{{escape(node.phrase.label)}}}, {style}"
    for child in node.children:
        yield from _lines(sentence, child, level + 1)
    yield indent + "]"


def _stand_ins(text: str) -> Iterator[str]:
    if foreign := sorted(character for character in set(text) if ord(character) > 0xFF):
        yield STAND_IN
    for character in foreign:
        shown = rf"$\{GREEK[character]}$" if character in GREEK else code_point(character)
        yield rf"\standin{{{character}}}{{{ord(character):04X}}}{{{shown}}}"
