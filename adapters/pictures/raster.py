"""Shapes as a PNG image."""

from collections.abc import Iterable
from io import BytesIO
from typing import BinaryIO

from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Patch, Polygon
from PIL import Image

from classical.drawing.shapes import Box, Shape, Text

_POINTS_PER_INCH = 72  # so that a shape's unit is matplotlib's point
_PIXELS_PER_UNIT = 1.4
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def write_png(shapes: Iterable[Shape], width: float, height: float, file: BinaryIO) -> None:
    figure = Figure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for depth, shape in enumerate(shapes):
        if isinstance(shape, Text):
            axes.text(
                *shape[:3],
                size=shape.size,
                color=shape.fill,
                ha=_ALIGNMENT[shape.anchor],
                weight="bold" if shape.bold else "normal",
                parse_math=False,
                zorder=depth,
            )
            continue
        patch: Patch
        if isinstance(shape, Box) and shape.width == shape.height == 2 * shape.corner:
            patch = Circle((shape.x + shape.corner, shape.y + shape.corner), shape.corner)
        elif isinstance(shape, Box):
            style = f"round,pad=0,rounding_size={shape.corner}"
            patch = FancyBboxPatch(shape[:2], shape.width, shape.height, style)
        else:
            patch = Polygon(shape.points, closed=False, linestyle="--" if shape.dashed else "-")
        patch.set(facecolor=shape.fill, edgecolor=shape.stroke, lw=shape.thickness, zorder=depth)
        axes.add_artist(patch)
    save_png(figure, file, _POINTS_PER_INCH * _PIXELS_PER_UNIT)


def save_png(figure: Figure, file: BinaryIO, dpi: float) -> None:
    """With a palette, which these few colours fit, the file is a third of the size."""
    full = BytesIO()
    figure.savefig(full, format="png", dpi=dpi)
    Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")
