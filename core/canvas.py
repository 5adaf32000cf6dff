"""A figure, the few shapes that figures are made of, and the files that they are saved as."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from math import sqrt
from typing import Any, Literal, NamedTuple

import svgwrite

FONT = "Arial, 'Liberation Sans', Helvetica, sans-serif"  # the converter brings Liberation Sans with it
EM = 16
MARGIN = 14
PNG_SCALE = 3.0  # sharp on a slide
PNG_PIXELS, PNG_SIDE = 24e6, 30_000  # a larger figure is scaled down to fit

Element = Any  # an svgwrite element
Theme = Literal["light", "dark"]
shapes = svgwrite.Drawing(debug=False)  # a factory; it is never drawn on


class Palette(NamedTuple):
    paper: str
    ink: str
    muted: str
    edge: str
    np: str
    missing: str
    extra: str
    crossing: str


PALETTES: dict[Theme, Palette] = {
    "light": Palette("#ffffff", "#1e292d", "#5f6c70", "#a9b2b3", "#0b7570", "#2760c2", "#bf3a2b", "#8042b5"),
    "dark": Palette("#182024", "#e6eae8", "#9ba9ad", "#5b6a6f", "#55cdbf", "#86b2ff", "#ff8d7e", "#c9a0f5"),
}


@dataclass(frozen=True)
class Figure:
    """Something drawn. It shows itself in a notebook."""

    element: Element
    width: float
    height: float
    theme: Theme = "light"

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, with the margin."""
        return round(self.width + 2 * MARGIN), round(self.height + 2 * MARGIN)

    def at(self, x: float, y: float, scale: float = 1) -> Element:
        group = shapes.g(transform=f"translate({x:g} {y:g}) scale({scale:g})")
        group.add(self.element)
        return group

    def svg(self) -> str:
        """On its own background, so that it can be read on any page."""
        width, height = self.size
        page = svgwrite.Drawing(
            size=self.size, viewBox=f"0 0 {width} {height}", font_family=FONT, debug=False
        )
        page.add(shapes.rect(size=self.size, fill=PALETTES[self.theme].paper))
        page.add(self.at(MARGIN, MARGIN))
        return str(page.tostring())

    def png(self) -> bytes:
        import vl_convert

        width, height = self.size
        scale = min(PNG_SCALE, sqrt(PNG_PIXELS / (width * height)), PNG_SIDE / max(width, height))
        return vl_convert.svg_to_png(self.svg(), scale=scale)

    def pdf(self) -> bytes:
        """One page of vectors, or of pixels if a character comes from a bitmap font, as emoji do."""
        import vl_convert
        from PIL import Image

        try:
            return vl_convert.svg_to_pdf(self.svg())
        except RuntimeError:
            image, file = Image.open(BytesIO(self.png())).convert("RGB"), BytesIO()
            image.save(file, "PDF", resolution=72 * image.width / self.size[0], quality=95)
            return file.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg()


def stack(figures: Sequence[Figure], gap: float = 12) -> Figure:
    """One under the other, flush left."""
    group, y = shapes.g(), 0.0
    for figure in figures:
        group.add(figure.at(0, y))
        y += figure.height + gap
    return Figure(group, max(figure.width for figure in figures), y - gap, figures[0].theme)


def caption(line: str, theme: Theme, *, heading: bool = False) -> Figure:
    size, colour = (15, PALETTES[theme].ink) if heading else (12, PALETTES[theme].muted)
    element = text(line, 0, size, size, colour, bold=heading, anchor="start")
    return Figure(element, text_width(line, size, bold=heading), size * 1.3, theme)


def text(
    content: str, x: float, y: float, size: float, colour: str, *, bold: bool = False, anchor: str = "middle"
) -> Element:
    weight = "bold" if bold else "normal"
    place = (round(x, 1), round(y, 1))
    return shapes.text(
        printable(content), place, font_size=size, fill=colour, font_weight=weight, text_anchor=anchor
    )


def pill(
    label: str, x: float, top: float, size: float, colour: str, paper: str, *, hollow: bool = False
) -> Element:
    """A label that stands out: filled, or hollow with a dashed edge."""
    width, height = text_width(label, size, bold=True) + size * 0.9, size * 1.5
    look = {"fill": paper, "stroke": colour, "stroke_dasharray": "4 2"} if hollow else {"fill": colour}
    group = shapes.g()
    group.add(shapes.rect((round(x - width / 2, 1), top), (round(width, 1), height), 5, 5, **look))
    group.add(text(label, x, top + size * 1.11, size, colour if hollow else paper, bold=True))
    return group


def text_width(content: str, size: float, *, bold: bool = False) -> float:
    """An estimate for Arial that errs on the wide side."""
    return size * (1.07 if bold else 1) * sum(map(_character_width, printable(content)))


def _character_width(character: str) -> float:
    if character in "fijlrtI .,:;!'’‘|()[]/-":
        return 0.32
    if character in "mwMW@%—…":
        return 0.94
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25
    return 0.74 if character.isupper() or character == "&" else 0.58


# Control characters, and the others that XML does not allow.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(content: str) -> str:
    """The text with its control characters spelt out, and all of it if none of it could be seen."""
    if content and all(unicodedata.category(character)[0] in "CZ" for character in content):
        return "".join(map(code_point, content))
    return _UNPRINTABLE.sub(lambda match: code_point(match[0]), content)


def code_point(character: str) -> str:
    return f"<U+{ord(character):04X}>"
