"""A sentence's tree, drawn by svgling. NPs stand out and other phrases recede."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from svgling.core import EdgeStyle, EmptyEdge, NodePos, TreeLayout, TreeOptions, VertAlign, em, perc

from nestnp.core.canvas import (
    EM,
    PALETTES,
    Element,
    Figure,
    Theme,
    caption,
    pill,
    shapes,
    stack,
    text,
    text_width,
)
from nestnp.core.sentence import Node, Sentence, Span

MAX_LEVELS = 100  # svgling recurses, so deeper phrases are left out
WORD_SIZE, LABEL_SIZE, NOTE_SIZE = 17, 13, 11
LABEL_HEIGHT = LABEL_SIZE * 1.5
MARK_COLOURS = {
    "": "np",
    "missing": "missing",
    "extra": "extra",
    "crossing": "crossing",
    "only here": "crossing",
}
OPTIONS = TreeOptions(
    leaf_nodes_align=True, vert_align=VertAlign.BOTTOM, distance_to_daughter=1.3, font_style="", font_size=EM
)

Tree = list[Any]  # as svgling has it: a NodePos, then the subtrees


def tree_svg(sentence: Sentence, theme: Theme = "light") -> str:
    return tree_figure(sentence, theme).svg()


def tree_figure(
    sentence: Sentence, theme: Theme = "light", marks: Mapping[Span, str] | None = None
) -> Figure:
    """The tree or forest. `marks` puts one of MARK_COLOURS' words on an NP."""
    return TreeDrawing(sentence, theme, marks).figure


class TreeDrawing:
    """A drawn tree that knows where its words are. `gap` is the room between two words."""

    def __init__(
        self,
        sentence: Sentence,
        theme: Theme = "light",
        marks: Mapping[Span, str] | None = None,
        *,
        gap: float = 16,
        tags: bool = True,
    ) -> None:
        self.sentence, self.palette, self.marks = sentence, PALETTES[theme], marks or {}
        self.gap, self.tags = gap, tags
        self.flattened = False
        trees = [self._subtree(child, 1) for child in sentence.nodes[0].children]
        layout = TreeLayout(trees[0] if len(trees) == 1 else _forest(trees), OPTIONS)
        # Each word's left and right edge.
        self.columns = list(_columns(layout.layout, 0, layout.width()))
        # A forest hangs from a root that is not drawn.
        top = 0 if len(trees) == 1 else OPTIONS.distance_to_daughter * EM
        tree = shapes.g(stroke_linecap="round")
        tree.elements = list(_absolute(layout.get_svg(), 0, -top, layout.width()))
        self.figure = Figure(tree, layout.width(), layout.height() - top - EM / 4, theme)
        if self.flattened:
            note = caption(f"Phrases more than {MAX_LEVELS} levels deep are left out.", theme)
            self.figure = stack([note, self.figure])

    def _subtree(self, node: Node | int, level: int) -> Tree:
        if isinstance(node, int):
            return [self._word(node)]
        children = node.children
        if level == MAX_LEVELS:
            self.flattened |= any(isinstance(child, Node) for child in children)
            children = [*range(*node.phrase.span)]
        is_np = node.phrase.label in self.sentence.np_labels
        mark = self.marks.get(node.phrase.span, "") if is_np else ""
        colour = getattr(self.palette, MARK_COLOURS[mark] if is_np else "edge")
        label = self._label(node.phrase.label, colour if is_np else "", mark)
        for index in range(len(children)):
            label.set_edge_style(index, _Edge(stroke=colour, stroke_width=2 if is_np else 1.2))
        return [label, *(self._subtree(child, level + 1) for child in children)]

    def _label(self, label: str, np_colour: str, mark: str) -> NodePos:
        top = NOTE_SIZE * 1.4 if mark else 0
        parts = [text(mark, 0, NOTE_SIZE, NOTE_SIZE, np_colour, bold=True)] if mark else []
        if np_colour:
            parts.append(
                pill(label, 0, top, LABEL_SIZE, np_colour, self.palette.paper, hollow=mark == "missing")
            )
        else:
            parts.append(text(label, 0, LABEL_SIZE * 1.11, LABEL_SIZE, self.palette.muted))
        node = _node(parts, text_width(label, LABEL_SIZE, bold=True) + 18, top + LABEL_HEIGHT)
        node.descender_margin = 0
        return node

    def _word(self, index: int) -> NodePos:
        word, is_noun = self.sentence.words[index], index in self.sentence.nouns
        tag = ((self.sentence.tags and self.sentence.tags[index]) or "N" * is_noun) if self.tags else ""
        top = NOTE_SIZE * 1.5 if tag else 0
        parts = [text(tag, 0, NOTE_SIZE + 1, NOTE_SIZE, self.palette.muted)] if tag else []
        parts.append(text(word, 0, top + WORD_SIZE, WORD_SIZE, self.palette.ink))
        width = max(text_width(word, WORD_SIZE), text_width(tag, NOTE_SIZE)) + self.gap
        return _node(parts, width, top + WORD_SIZE)


class _Edge(EdgeStyle):
    """Slants to the top of the next level, then drops. svgling's own bends lower, through the labels."""

    def draw(self, svg_parent: Element, tree_layout: TreeLayout, parent: NodePos, child: NodePos) -> None:
        x, below = perc(child.x + child.width / 2), tree_layout.y_distance
        points = [
            ("50%", em(parent.y + parent.em_height(True), OPTIONS)),
            (x, em(below(parent.depth, parent.depth + 1), OPTIONS)),
            (x, em(below(parent.depth, child.depth) + child.y, OPTIONS)),
        ]
        for start, end in pairwise(dict.fromkeys(points)):
            svg_parent.add(shapes.line(start, end, **self.svg_opts()))


def _node(parts: list[Element], width: float, height: float) -> NodePos:
    box = shapes.g()
    box.elements = parts
    return NodePos(box, width=width / EM, height=height / EM, options=OPTIONS, text="")


def _forest(trees: list[Tree]) -> Tree:
    """svgling has no forests. Hang the trees from hidden nodes, so that each stands on its words."""
    heights = [_height(tree) for tree in trees]
    tallest = max(heights)
    lowered = []
    for tree, height in zip(trees, heights, strict=True):
        for _ in range(tallest - height if height else 0):
            tree = _hidden([tree])
        lowered.append(tree)
    return _hidden(lowered)


def _hidden(children: list[Tree]) -> Tree:
    node = _node([], 0, 0)
    for index in range(len(children)):
        node.set_edge_style(index, EmptyEdge(auto_distance=True))
    return [node, *children]


def _height(tree: Tree) -> int:
    return max((_height(child) + 1 for child in tree[1:]), default=0)


def _columns(tree: Tree, left: float, width: float) -> Iterator[tuple[float, float]]:
    """svgling places a node in percent of its parent's width."""
    if len(tree) == 1:
        yield left, left + width
    for child in tree[1:]:
        yield from _columns(child, left + child[0].x * width / 100, child[0].width * width / 100)


def _absolute(viewport: Element, left: float, top: float, width: float) -> Iterator[Element]:
    """svgling nests a viewport for each subtree, which PDF limits. Place their contents in pixels instead."""

    def x(percent: str) -> float:
        return left + width * float(percent.removesuffix("%")) / 100

    def y(pixels: str) -> float:
        return top + float(pixels.removesuffix("px"))

    for part in viewport.elements:
        if part.elementname == "svg":
            yield from _absolute(part, x(part["x"]), y(part["y"]), x(part["width"]) - left)
        elif part.elementname == "line":
            start, end = ((round(x(part[f"x{n}"]), 1), round(y(part[f"y{n}"]), 1)) for n in (1, 2))
            yield shapes.line(start, end, stroke=part["stroke"], stroke_width=part["stroke-width"])
        elif part.elements:
            part["transform"] = f"translate({x('50%'):.1f} {y(part.attribs.pop('y')):.1f})"
            yield part
