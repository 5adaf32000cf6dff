"""Figures for slides and handouts: one step, all steps on a page, and a diff."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from nestnp.core.canvas import (
    MARGIN,
    PALETTES,
    Element,
    Figure,
    Palette,
    Theme,
    caption,
    pill,
    shapes,
    stack,
    text,
)
from nestnp.core.diff import diff
from nestnp.core.drawing import NOTE_SIZE, WORD_SIZE, TreeDrawing, tree_figure
from nestnp.core.errors import NestnpError
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import TAGS, Phrase, Sentence, Step

A4 = (595, 842)  # points
PAGE_MARGIN = 40
PIPE_GAP = 30
LEGEND = "NP: remove the pipe to make an NP · R: to make another phrase · D: keep it · N: noun or pronoun"

Columns = Sequence[tuple[float, float]]


def step_figure(sentence: Sentence, number: int, theme: Theme = "light") -> Figure:
    """Step `number`, counted from 1: its tags, under the tree as far as it has built it."""
    steps, palette = with_steps(sentence).steps, PALETTES[theme]
    if not 1 <= number <= len(steps):
        raise NestnpError(f"There is no step {number}: this sentence has {len(steps)}.")
    drawing = TreeDrawing(_built(sentence, steps[:number]), theme, gap=PIPE_GAP, tags=False)
    tree, step = drawing.figure, steps[number - 1]
    baseline = tree.height - 4
    group = shapes.g()
    group.elements = [tree.element, *_pipes(step, drawing.columns, baseline, palette)]
    if sentence.nouns_known:
        for word, (left, right) in enumerate(drawing.columns):
            tag = "N" if word in sentence.nouns else "O"
            group.add(text(tag, (left + right) / 2, baseline + 17, NOTE_SIZE, palette.muted, bold=tag == "N"))
    body = Figure(group, tree.width, baseline + (46 if step.probabilities else 30), theme)
    return stack([caption(f"Step {number} of {len(steps)}{_remark(step)}", theme, heading=True), body])


def handout(sentence: Sentence, theme: Theme = "light") -> Figure:
    """The tree and every step on one A4 page, turned the way that shows them larger."""
    steps, palette = with_steps(sentence).steps, PALETTES[theme]
    drawing = TreeDrawing(replace(sentence, tags=()), theme, gap=PIPE_GAP)
    rows = [
        stack(
            [caption(f"Step {number}{_remark(step)}", theme), _row(sentence, step, drawing, palette)], gap=4
        )
        for number, step in enumerate(steps, 1)
    ]
    content = stack([drawing.figure, *rows], gap=14)
    title = shorten(sentence.text, 62, placeholder=" …")
    header = stack([caption(title, theme, heading=True), caption(LEGEND, theme)], gap=3)
    top = header.height + 18

    def scale(page: tuple[int, int]) -> float:
        width, height = page[0] - 2 * PAGE_MARGIN, page[1] - 2 * PAGE_MARGIN - top
        return min(width / content.width, height / content.height, 1.2)

    page = max(A4, A4[::-1], key=scale)
    inset = PAGE_MARGIN - MARGIN
    group = shapes.g()
    group.add(header.at(inset, inset, min(1, (page[0] - 2 * PAGE_MARGIN) / header.width)))
    group.add(content.at(inset, inset + top, scale(page)))
    return Figure(group, page[0] - 2 * MARGIN, page[1] - 2 * MARGIN, theme)


def diff_figure(
    gold: Sentence,
    predicted: Sentence,
    theme: Theme = "light",
    titles: tuple[str, str] = ("Gold", "Predicted"),
) -> Figure:
    """Both trees, with the missing, extra and crossing NPs marked. Of two models' parses neither is wrong."""
    marks = {span: "only here" if gold.model else mark for span, mark in diff(gold, predicted).marks.items()}
    trees = [
        stack([caption(title, theme, heading=True), tree_figure(sentence, theme, marks)], gap=4)
        for title, sentence in zip(titles, (gold, predicted), strict=True)
    ]
    return stack(trees, gap=24)


def _built(sentence: Sentence, steps: Sequence[Step]) -> Sentence:
    """The phrases that these steps build, one for each merge."""
    categories = {phrase.span: phrase.label for phrase in sentence.phrases}
    categories |= {p.span: p.label for p in sentence.phrases if p.label in sentence.np_labels}
    merges = (merge for step in steps for merge in step.merges())
    return replace(sentence, phrases=tuple(Phrase(*span, categories.get(span, tag)) for span, tag in merges))


def _row(sentence: Sentence, step: Step, drawing: TreeDrawing, palette: Palette) -> Figure:
    """The words and pipes of one step, with a frame around each phrase that it builds."""
    columns, baseline = drawing.columns, WORD_SIZE + 3
    group = shapes.g()
    for (start, end), tag in step.merges():
        left, right = columns[start][0] + 7, columns[end - 1][1] - 7
        colour = palette.np if tag == "NP" else palette.edge
        look = {
            "fill": colour,
            "fill_opacity": 0.12,
            "stroke": colour,
            "stroke_width": 1.5 if tag == "NP" else 0,
        }
        group.add(shapes.rect((left, 0), (right - left, baseline + 8), 6, 6, **look))
    for word, (left, right) in zip(sentence.words, columns, strict=True):
        group.add(text(word, (left + right) / 2, baseline, WORD_SIZE, palette.ink))
    group.elements += _pipes(step, columns, baseline, palette)
    return replace(drawing.figure, element=group, height=baseline + (42 if step.probabilities else 28))


def _pipes(step: Step, columns: Columns, baseline: float, palette: Palette) -> list[Element]:
    """Each pipe with its tag, and under it the probability that the model gave that tag."""
    parts = []
    for pipe, ((start, _), tag) in enumerate(zip(step.segments[1:], step.pipes, strict=True)):
        x = round(columns[start][0], 1)
        colour = palette.np if tag == "NP" else palette.muted
        parts.append(
            shapes.line((x, baseline - WORD_SIZE), (x, baseline + 12), stroke=colour, stroke_width=1.2)
        )
        if tag == "D":
            parts.append(text(tag, x, baseline + 12 + NOTE_SIZE * 1.11, NOTE_SIZE, colour))
        else:
            parts.append(pill(tag, x, baseline + 12, NOTE_SIZE, colour, palette.paper))
        if step.probabilities:
            chance = step.probabilities[pipe][TAGS.index(tag)]
            parts.append(text(f"{chance:.0%}", x, baseline + 41, NOTE_SIZE - 1, palette.muted))
    return parts


def _remark(step: Step) -> str:
    return " (forced)" if step.forced else ""
