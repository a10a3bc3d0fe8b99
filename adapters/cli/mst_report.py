"""What `neuralds mst` finds on each structure, and how it prints that."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from classical import DSU, DisjointSets, EdgeList, kruskal
from classical.spanning import SpanningForest

if TYPE_CHECKING:
    from neuralds import NeuralDSU, NeuralLinkCutTree

Figures = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    forest: SpanningForest  # the classical one, if that was asked for
    report: Figures
    wrong: bool


def compare(
    graph: EdgeList,
    learned: "NeuralDSU | NeuralLinkCutTree | None",
    *,
    classical: bool,
    maximum: bool,
) -> Outcome:
    """Run Kruskal on the structures asked for. An uncertified model is always checked."""
    sides: dict[str, Figures] = {}
    forests: dict[str, SpanningForest] = {}
    checked = classical or (learned is not None and not learned.certified)
    if checked:
        exact, figures = _run(graph, DSU(), maximum)
        if classical:
            forests["classical"] = exact
            sides["classical"] = {"model": "DSU", "engine": "hand-written", **figures}
    wrong = False
    if learned is not None:
        forest, figures = _run(graph, learned, maximum)
        if checked:
            figures |= _faults(graph, forest, exact)
            wrong = not np.array_equal(forest.chosen, exact.chosen)
        forests["neural"] = forest
        names = {"model": learned.model_name, "engine": learned.engine}
        sides["neural"] = {**names, "certified": learned.certified, **figures}

    first, last = "classical" if classical else "neural", list(sides)[-1]
    report = {
        "maximum": maximum,
        "nodes": graph.n,
        "input_edges": len(graph),
        **{name: sides[first][name] for name in ("components", "edges", "weight")},
        **{name: sides[last][name] for name in ("model", "engine")},
        **({"agree": not wrong} if len(sides) == 2 else {}),
        **sides,
    }
    return Outcome(forests[first], report, wrong)


def _run(graph: EdgeList, ds: DisjointSets, maximum: bool) -> tuple[SpanningForest, Figures]:
    # The structure needs no names, and indices cost it no dictionary.
    unnamed = EdgeList(graph.u, graph.v, graph.w, graph.n)
    forest = SpanningForest(graph, kruskal(unnamed, ds, maximum=maximum).chosen)
    if isinstance(forest.weight, float) and not math.isfinite(forest.weight):
        raise ValueError("the forest's weight is too large for a float; scale the weights down")
    return forest, {
        "components": forest.n_components,
        "edges": len(forest.chosen),
        "weight": forest.weight,
    }


def _faults(graph: EdgeList, learned: SpanningForest, exact: SpanningForest) -> Figures:
    """A wrong model's edges need not be a forest, so its components are counted anew."""
    sets = DSU(graph.n)
    merged = sets.union_many(graph.u[learned.chosen], graph.v[learned.chosen])
    return {
        "components": sets.n_sets,
        "cycles": int(np.count_nonzero(~merged)),
        "missed": int(np.count_nonzero(~np.isin(exact.chosen, learned.chosen))),
    }


def as_text(report: Figures) -> str:
    goal = "maximum" if report["maximum"] else "minimum"
    sides = [side for side in ("classical", "neural") if side in report]
    table = [["", *sides]]
    for row in ("model", "engine", "edges", "components", "weight"):
        table.append([row, *(_cell(row, report[side][row]) for side in sides)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [
        f"{report['file']}: {report['nodes']:,} nodes, {report['input_edges']:,} edges; "
        f"{goal} spanning forest",
        "",
    ]
    for label, *cells in table:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        lines.append("   ".join([label.ljust(widths[0]), *padded]))
    if verdict := _verdict(report.get("neural", {})):
        lines += ["", verdict]
    return "\n".join(lines)


def _cell(row: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return f"{value:,}" if row in ("edges", "components") else str(value)


def _verdict(neural: Figures) -> str:
    if "cycles" not in neural:
        return ""
    approximate = "" if neural["certified"] else f"The model {neural['model']} is not certified. "
    if not neural["cycles"] and not neural["missed"]:
        return f"{approximate}The learned and the classical structure agree, edge for edge."
    return (
        f"{approximate}The learned structure DISAGREES with the classical one:\n"
        f"  edges accepted that close a cycle: {neural['cycles']:,}\n"
        f"  edges of the right forest missed:  {neural['missed']:,}"
    )
