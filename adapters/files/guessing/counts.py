"""Lines above the edges that give the counts of nodes and edges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from adapters.files.guessing.numbers import is_count, is_number
from adapters.files.rows import Rows, shown
from adapters.files.source import Source
from classical import EdgeList
from classical.ids.elements import Indices

_SAMPLE = 40


@dataclass(frozen=True)
class Top:
    """What precedes the edges."""

    rows: int = 0
    names: list[str] | None = None
    line: int | None = None  # of the header or of the counts
    node_count: int | None = None
    lone_count: bool = False  # which may be the edges' instead


def find_counts(rows: Rows, start: int) -> Top:
    """Leading lines "NODES", "NODES / EDGES", "NODES EDGES" or "NODES NODES EDGES"."""
    source = rows.source
    first, *later = [rows.row(i) for i in range(start, min(len(rows), start + _SAMPLE))] or [[]]
    if not first or not all(map(is_count, first)):
        return Top(start)
    line, numbers = rows.line(start), list(map(int, first))
    end = start + 1
    if len(first) == 1:
        source.check_node_count(line, numbers[0])
        if not later or len(later[0]) != 1 or not is_count(later[0][0]):
            return Top(end, None, line, numbers[0], lone_count=True)
        end += 1
        source.check_edge_count(rows.line(start + 1), int(later[0][0]), len(rows) - end)
    elif len(first) == 2 and later and all(len(row) > 2 for row in later):
        source.check_node_count(line, numbers[0])
        source.check_edge_count(line, numbers[1], len(rows) - end)
    elif (
        numbers[-1] >= len(rows) - end > 0
        and numbers[:-1] in (numbers[:1], numbers[:1] * 2)
        and _are_numbered_up_to(numbers[0], rows[end:])
    ):
        # This line could as well be an edge, so neither reading is taken in silence.
        quoted = shown(" ".join(first))
        if numbers[-1] > len(rows) - end:
            message = "is read as an edge; if it counts nodes and edges, the file is cut short"
            source.notice(line, f"{quoted} {message}")
            return Top(start)
        source.check_node_count(line, numbers[0])
        message = "is read as counts of nodes and edges; if it is an edge, pass --no-header"
        source.notice(line, f"{quoted} {message}")
    else:
        return Top(start)
    return Top(end, None, line, numbers[0])


def find_longer_counts(rows: Rows, start: int) -> Top | None:
    """A line "NODES EDGES" that goes on with other numbers, and so has the form of an edge."""
    first, body = rows.row(start) if start < len(rows) else [], rows[start + 1 :]
    if len(first) < 3 or not all(map(is_count, first[:2])) or not all(map(is_number, first[2:])):
        return None
    n = int(first[0])
    if int(first[1]) != len(body) or not len(body) or first == first[:1] * 3:
        return None
    names = pc.unique(pa.concat_arrays([body.column(0).cells, body.column(1).cells]))
    if len(names) != n and not _are_numbered_up_to(n, body):
        return None
    source, line = rows.source, rows.line(start)
    if not source.options.header:
        raise source.error(
            line,
            f"{shown(' '.join(first))} may be an edge, or may count the nodes and the edges; "
            "pass --header if it counts them, or --no-header if it is an edge",
        )
    source.check_node_count(line, n)
    return Top(start + 1, None, line, n)


def _are_numbered_up_to(count: int, body: Rows) -> bool:
    ends = [body.column(0), body.column(1)]
    if not all(column.matches(r"\d{1,18}").all() for column in ends):
        return False
    ids = [column.cells.cast("int64").to_numpy() for column in ends]
    lowest = min(int(column.min()) for column in ids)
    return max(int(column.max()) for column in ids) < count + min(lowest, 1)


def with_declared_nodes(
    source: Source, top: Top, u: Indices, v: Indices, w: NDArray[Any], nodes: Indices | list[str]
) -> EdgeList:
    """Build the graph, with a node also for each declared number that no edge mentions."""
    n = top.node_count or 0
    if isinstance(nodes, np.ndarray) and nodes.min() >= 0:
        first = int(nodes.min() > 0 and nodes.max() == n)
        if nodes.max() < first + n:
            if top.lone_count and n == len(u) > len(nodes):
                source.notice(top.line, f"{n} is read as the count of nodes, not of edges")
            return EdgeList(nodes[u] - first, nodes[v] - first, w, n, nodes=range(first, first + n))
    if n != len(nodes) and not (top.lone_count and n == len(u)):
        raise source.error(
            top.line,
            f"declares {n:,} nodes, but the edges name {len(nodes):,}, "
            "and not by numbers up to that count",
        )
    return EdgeList(u, v, w, len(nodes), nodes=nodes)
