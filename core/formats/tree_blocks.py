"""Cuts a file into bracketed trees. Layout shows where a tree starts, so one bad tree spoils no other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nestnp.core import limits
from nestnp.core.formats.labels import ROOTS

COMMENT = ("#", "%", ";", "//", "*x*", "```")
FIRST_LABEL = re.compile(r"\s*[(\[]\s*([^\s()\[\]]*)")


@dataclass(slots=True)
class Block:
    """Lines that belong together. `depth` is the number of brackets left open."""

    line: int
    lines: list[str]
    depth: int = 0
    size: int = 0
    after_gap: bool = False

    @property
    def label(self) -> str | None:
        return _first_label(self.lines[0])


def tree_blocks(lines: Iterable[str], brackets: str) -> Iterator[Block]:
    """Blocks that hold whole trees, or else one faulty tree. A comment is a block of its own."""
    held: list[Block] = []  # either one tree with no indentation, or a bad tree and those after it
    depth = size = 0
    for block in _indented_blocks(lines, brackets):
        if held and (
            _starts_tree(block, held)
            or _is_running_text(held[0], brackets)
            or size > limits.MAX_SENTENCE_CHARACTERS
        ):
            yield from held
            held, depth, size = [], 0, 0
        held.append(block)
        depth, size = depth + block.depth, size + block.size
        if depth <= 0:
            joined = block.lines if len(held) == 1 else [line for part in held for line in part.lines]
            yield Block(held[0].line, joined, depth, size)
            held, depth, size = [], 0, 0
    yield from held


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENT)


def _indented_blocks(lines: Iterable[str], brackets: str) -> Iterator[Block]:
    """A line, with the lines that are indented under it."""
    opener, closer = brackets[0], brackets[1]
    block, margin, gap = None, 0, False
    for number, line in enumerate(lines, 1):
        if not (text := line.lstrip()):
            gap = True
            continue
        indent = len(line) - len(text)
        comment = (
            text[0] != opener and text.startswith(COMMENT) and not (block and _goes_on(block, text, brackets))
        )
        if comment and block and block.depth > 0:
            continue
        if block and text[0] != closer:
            if block.depth > 0:
                ends = indent <= margin and (gap or text[0] == opener or _is_running_text(block, brackets))
            else:
                ends = (
                    indent <= margin
                    or gap
                    or comment
                    or (not block.depth and _is_sibling(text, block, indent - margin))
                )
            if ends:
                yield block
                block = None
        if comment:
            yield Block(number, [text])
            continue
        if block is None:
            block, margin = Block(number, [], after_gap=gap), indent
        gap = False
        block.depth += text.count(opener) - text.count(closer)
        block.size += len(text)
        if block.size <= limits.MAX_SENTENCE_CHARACTERS or not block.lines:
            block.lines.append(text)
    if block:
        yield block


def _goes_on(block: Block, text: str, brackets: str) -> bool:
    """A line inside a tree may start with a word such as `;` or `%`. It then closes a bracket."""
    return block.depth > 0 and text.rstrip().endswith(brackets[1]) and text[0] != "#"


def _is_running_text(block: Block, brackets: str) -> bool:
    """Words with square brackets around their NPs. Only indentation carries such a sentence on."""
    first = block.lines[0]
    return brackets == "[]" and (first[0] != "[" or (block.label == "NP" and len(first.split()) > 1))


def _is_sibling(text: str, block: Block, indent: int) -> bool:
    label = _first_label(text)
    if label == "S" and (len(block.lines) == 1 or indent == 1):
        return True
    return label is None or label in ROOTS or label == block.label


def _starts_tree(block: Block, held: list[Block]) -> bool:
    """Whether an unindented line starts a new tree, though the last one is still open."""
    if block.after_gap or (len(held[0].lines) > 1 and held[0].label in ROOTS) or block.label in ROOTS:
        return True
    return block.label == held[0].label and len(held) == 1 and held[0].lines[-1].rstrip()[-1] in ")]."


def _first_label(line: str) -> str | None:
    return match[1] if (match := FIRST_LABEL.match(line)) else None
