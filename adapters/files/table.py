"""CSV, TSV and edge lists: one edge a row."""

import ast
import re
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from adapters.files.attributes import Edge, attribute_weights
from adapters.files.guessing.header import WEIGHT_WORDS, Top, find_top, named_endpoints
from adapters.files.guessing.separators import split_table
from adapters.files.guessing.weights import (
    ROW_LABELS,
    choose_weights,
    default_to_one,
    find_column,
    is_numeric,
    listed,
    parse_weights,
    plain_name,
)
from adapters.files.nodes import index_names
from adapters.files.rows import Column, Indices, Rows, shown
from adapters.files.source import Source
from classical import EdgeList

_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")  # as numpy 2 prints one


def read_table(source: Source) -> EdgeList:
    rows, separator, comments = split_table(source)
    dictionaries = len(rows) and rows[:1].column(2).matches(r"""\{(\s*['"}].*)?""")[0]
    top = find_top(rows, comments, separator) if len(rows) and not dictionaries else Top()
    rows = rows[top.rows :]
    if not len(rows):
        nothing = np.zeros(0, dtype=np.int64)
        return EdgeList(nothing, nothing, nothing, top.node_count or 0)
    rows.refuse(rows.widths < 2, "expected two nodes, separated as in the other rows")

    if dictionaries:
        ends, w = [rows.column(0), rows.column(1)], _dictionary_weights(rows, separator)
    else:
        ends, w = _read_columns(rows, top, separator)
    _mention_skipped_edges(comments, ends)
    (u, v), nodes = index_names(*ends)
    if top.node_count is not None:
        return _with_declared_nodes(source, top, u, v, w, nodes)
    return EdgeList(u, v, w, len(nodes), nodes=nodes)


def _read_columns(rows: Rows, top: Top, separator: str) -> tuple[list[Column], NDArray[Any]]:
    source = rows.source
    names = top.names
    if names is not None:
        rows = _without_repeated_headers(rows, names)
    widest = int(rows.widths.max(initial=0))
    usual = max(3, int(np.median(rows.widths))) if names is None else len(names) + 1
    cells = [rows.column(j) for j in range(max(min(usual, widest), len(names or ())))]
    overhang = names is not None and len(cells) > len(names) and not cells[-1].empty().all()
    if names and overhang and _numbers_rows(cells[0]):
        source.notice(top.line, "the header is a cell short; the first column is read as an index")
        names = ["", *names]
    width = len(names) if names is not None else _usual_width(cells)
    wide = rows
    for j in range(width, widest):
        wide = wide[wide.widths > j]
        hint = "; a name or a number that holds the separator needs quotes"
        wide.refuse(~wide.column(j).empty(), f"expected at most {width} cells{hint}")
    labels = names or [str(j + 1) for j in range(width)]
    # A column with no name and no cells is a margin, or comes from a doubled separator.
    used = [j for j in range(width) if (names and names[j]) or not cells[j].empty().all()]
    columns = [(labels[j], cells[j]) for j in used]
    if len(columns) < 2:
        raise source.error(rows.line(0), "expected two nodes in each row")

    line = top.line or rows.line(0)
    chosen = _choose_endpoints(source, line, columns, has_header=names is not None)
    others = [column for j, column in enumerate(columns) if j not in chosen]
    if names is None and len(others) == 1 and source.options.weight is None:
        weights: Column | None = others[0][1]
    else:
        weights = choose_weights(source, line, others, "column")
    if weights is not None and names is None and separator.isspace():
        weights = default_to_one(weights, rows.widths == 2)
    w = parse_weights(weights, len(rows), separator)
    return [columns[j][1] for j in chosen], w


def _choose_endpoints(
    source: Source, line: int, columns: list[tuple[str, Column]], *, has_header: bool
) -> tuple[int, int]:
    names = [name for name, _ in columns]
    if source.options.endpoints is not None:
        i, j = (find_column(source, line, names, name) for name in source.options.endpoints)
        if i is None or j is None or i == j:
            raise source.error(line, f"--endpoints needs two of the columns {listed(names)}")
        return i, j
    if not has_header and len(columns) <= 3 and source.options.weight is None:
        return 0, 1
    if has_header and _is_matrix(columns):
        raise source.error(
            line,
            "the rows and columns have the same names, as in an adjacency matrix; "
            "save one edge a row, or if these are edges, pass --endpoints",
        )
    if named := named_endpoints(names):
        return named
    weight = plain_name(source.options.weight or "weight")
    free = [j for j, name in enumerate(names) if plain_name(name) != weight]
    while len(free) > 2 and _holds_no_nodes(*columns[free[0]]):
        free.pop(0)
    numeric = [is_numeric(columns[j][1]) for j in free[:3]]
    # In "km, city, city" the first two columns are not of a kind, and the next two are.
    if len(free) < 2 or numeric == [True, False, False]:
        raise source.error(
            line, f"cannot tell which of {listed(names)} hold the nodes; pass --endpoints"
        )
    if len(names) != 3 or free != [0, 1]:
        source.notice(line, f"the endpoints are the columns {listed([names[j] for j in free[:2]])}")
    return free[0], free[1]


def _is_matrix(columns: list[tuple[str, Column]]) -> bool:
    (_, first), *others = columns
    if len(first) != len(others) or len(others) < 2:
        return False
    return all(first.text(i) == name and is_numeric(c) for i, (name, c) in enumerate(others))


def _holds_no_nodes(name: str, column: Column) -> bool:
    """Whether a leading column has weights or labels rows. An "id" that repeats is a node's."""
    plain = plain_name(name)
    if plain in ("", "unnamed0"):  # pandas' index, which may repeat
        return True
    if plain in ROW_LABELS:
        return len(pc.unique(column.cells)) == len(column)
    return plain in WEIGHT_WORDS and is_numeric(column)


def _usual_width(cells: list[Column]) -> int:
    """The columns up to the last that most rows fill; a weight may be rare, though."""
    common = [j for j, column in enumerate(cells) if column.empty().mean() < 0.5]
    return min(len(cells), max(3, max(common, default=0) + 1))


def _numbers_rows(column: Column) -> bool:
    """From 0 as pandas does, or from 1 as R does."""
    cells = column.head(100).cells.to_pylist()
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def _without_repeated_headers(rows: Rows, names: list[str]) -> Rows:
    """Files that were joined end to end keep each part's header."""
    repeated = rows.column(0).equal(names[0])
    for j, name in enumerate(names[1:], 1):
        repeated[repeated] = rows[repeated].column(j).equal(name)
    return rows[~repeated] if repeated.any() else rows


def _dictionary_weights(rows: Rows, separator: str) -> NDArray[Any]:
    """networkx's `write_edgelist` ends each line with a dict, such as {'weight': 3}."""
    edges = []
    lines = rows.source.text.split("\n")
    for number in rows.lines.tolist():
        try:
            text = lines[number - 1].split(None if separator == " " else separator, 2)[2]
            values = ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", text.strip()))
            attributes = {str(name): (number, str(value)) for name, value in values.items()}
        except (AttributeError, IndexError, MemoryError, SyntaxError, TypeError, ValueError):
            found = shown(lines[number - 1])
            cause = f"expected two nodes and a dict of plain values, found {found}"
            raise rows.source.error(number, cause) from None
        edges.append(Edge(number, "", "", attributes))
        if len(edges) % 2**14 == 0:
            rows.source.report(f"read {len(edges):,} edges")
    return attribute_weights(rows.source, edges)


def _mention_skipped_edges(comments: Column, ends: list[Column]) -> None:
    """Speak up where the comments hint that the edges read are not all there are."""
    if not len(comments):
        return
    source, count = comments.source, len(ends[0])
    suspect = comments.matches(r".*\S[,;\t]\S.*[,;\t] ?[-+]?[\d.]+")
    suspect &= comments.lines > ends[0].lines.min(initial=2**62)
    if ends[1].starts_with("#", "%").any():
        suspect |= comments.matches(r"[#%]\S+\s+\S.*")
    if suspect.any():
        first = int(suspect.argmax())
        source.notice(
            int(comments.lines[first]),
            f"{shown(comments.text(first))} is skipped as a comment; "
            "if it is an edge, put its first name in quotes",
        )
    for index in range(min(len(comments), 20)):
        stated = re.search(r"Nodes: \d+,? Edges: (\d{1,18})", comments.text(index))  # SNAP's words
        if stated and int(stated[1]) > count:
            message = f"this comment speaks of {int(stated[1]):,} edges; the file has {count:,}"
            source.notice(int(comments.lines[index]), message)


def _with_declared_nodes(
    source: Source, top: Top, u: Indices, v: Indices, w: NDArray[Any], nodes: Indices | list[str]
) -> EdgeList:
    """A leading count makes nodes of the numbers that no edge mentions."""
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
