"""A spanning forest drawn on its graph."""

from pathlib import Path

import numpy as np

from adapters.pictures.output import check_picture, require_matplotlib
from classical import EdgeList
from classical.atomic import replacing
from classical.drawing.shapes import BLUE, GREY, INK, WHITE, shortened
from classical.graphs.minimum_forest import SpanningForest

MAX_NODES = 20_000
MAX_EDGES = 200_000
_NAMED_NODES = 100
_WEIGHED_EDGES = 30
_SIZE = 11, 8  # inches
_DPI = 130


def check_plot(path: Path, graph: EdgeList | None = None) -> None:
    """Refuse what `plot_forest` would: the path alone, or with the graph once that is read."""
    check_picture(path, (".png", ".svg"))
    require_matplotlib()
    if graph is not None and not (0 < graph.n <= MAX_NODES and len(graph) <= MAX_EDGES):
        raise ValueError(
            f"a plot holds 1 to {MAX_NODES:,} nodes and at most {MAX_EDGES:,} edges, "
            f"but this graph has {graph.n:,} and {len(graph):,}"
        )


def plot_forest(path: Path, graph: EdgeList, forest: SpanningForest, title: str) -> None:
    check_plot(path, graph)
    from matplotlib import rc_context
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure

    from adapters.pictures.graph_layout import lay_out
    from adapters.pictures.raster import save_png

    points = lay_out(graph, aspect=1.9)
    segments = np.stack([points[graph.u], points[graph.v]], axis=1)
    others = np.delete(segments, forest.chosen, axis=0)
    thickness = float(np.clip(25 / np.sqrt(graph.n), 0.8, 2.4))
    # A crowd of other edges must not bury the forest.
    opacity = float(np.clip(60 / np.sqrt(len(others) + 1), 0.05, 1)) * 0.7
    # Users' names are text, also in an SVG file, and never formulas.
    with rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=_SIZE)
        axes = figure.add_axes((0.03, 0.05, 0.94, 0.85))
        for lines, colour, width, alpha, name in (
            (others, GREY, thickness / 2, opacity, "other edges"),
            (segments[forest.chosen], BLUE, thickness, 1, "forest"),
        ):
            drawn = LineCollection(list(lines), colors=colour, lw=width, alpha=alpha, label=name)
            drawn.set(gid=name.replace(" ", "-"), capstyle="round", rasterized=len(lines) > 20_000)
            axes.add_collection(drawn)
        axes.scatter(points[:, 0], points[:, 1], (1.8 * thickness) ** 2, INK, lw=0, zorder=3)
        if graph.n <= _NAMED_NODES:
            size = 12 if graph.n <= 30 else 7
            pill = {"boxstyle": "round,pad=0.3", "fc": WHITE, "ec": GREY, "lw": 0.6}
            for (x, y), node in zip(points, graph.nodes or range(graph.n), strict=True):
                name = shortened(str(node), 24)
                axes.text(x, y, name, size=size, color=INK, ha="center", va="center", bbox=pill)
        if len(forest.chosen) <= _WEIGHED_EDGES:
            backing = {"fc": WHITE, "ec": "none", "pad": 1}
            middles = segments[forest.chosen].mean(axis=1)
            for (x, y), (_, _, weight) in zip(middles, forest.edges, strict=True):
                name = shortened(str(weight), 12)
                axes.text(x, y, name, color=BLUE, ha="center", va="center", bbox=backing, zorder=2)
        axes.set_aspect("equal", "datalim")
        axes.invert_yaxis()
        axes.set_axis_off()
        figure.text(0.03, 0.955, shortened(title, 110), size=13, weight="bold", color=INK)
        figure.text(0.03, 0.925, _figures(graph, forest), size=11, color=INK)
        figure.legend(loc="lower right", ncols=2, frameon=False, reverse=True)
        with replacing(path) as file:
            if path.suffix.lower() == ".png":
                save_png(figure, file, _DPI)
            else:
                figure.savefig(file, format="svg", dpi=_DPI)


def _figures(graph: EdgeList, forest: SpanningForest) -> str:
    weight = f"{forest.weight:,.15g}" if isinstance(forest.weight, float) else f"{forest.weight:,}"
    return f"{graph.n:,} nodes, {len(forest.chosen):,} of {len(graph):,} edges, weight {weight}"
