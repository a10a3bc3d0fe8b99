"""Shapes, and shapes as SVG. Units are pixels, and y runs down."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

INK, GREY, WHITE, BLUE = "#1f2933", "#7b8794", "#ffffff", "#0072b2"

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str = "none"
    corner: float = 0
    thickness: float = 1


class Line(NamedTuple):
    """With a `fill`, a polygon."""

    points: tuple[Point, ...]
    stroke: str
    thickness: float = 1.4
    dashed: bool = False
    fill: str = "none"


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    size: float = 13
    fill: str = INK
    anchor: str = "start"  # or "middle" or "end"
    bold: bool = False


Shape = Box | Line | Text


def shortened(text: str, length: int) -> str:
    """One line of at most `length` characters, all of which XML allows."""
    text = text if len(text) <= length else text[: length - 1] + "…"
    return "".join(character if character.isprintable() else " " for character in text)


def markup(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def document(content: str, width: float, height: float) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="system-ui, sans-serif">'
        f"{content}</svg>"
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        weight = ' font-weight="600"' * shape.bold
        return (
            f'<text x="{shape.x:.1f}" y="{shape.y:.1f}" font-size="{shape.size:.3g}" '
            f'fill="{shape.fill}" text-anchor="{shape.anchor}"{weight}>{escape(shape.text)}</text>'
        )
    paint = f'fill="{shape.fill}" stroke="{shape.stroke}" stroke-width="{shape.thickness:g}"'
    if isinstance(shape, Box):
        return (
            f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
            f'height="{shape.height:.1f}" rx="{shape.corner:.1f}" {paint}/>'
        )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    dashes = ' stroke-dasharray="4 3"' * shape.dashed
    return f'<polyline points="{points}" {paint}{dashes}/>'
