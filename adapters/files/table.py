"""CSV, TSV and edge lists: one edge a row. What a file leaves open is settled in `guessing`."""

import ast
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from adapters.files.formats.attributes import Edge, attribute_weights
from adapters.files.guessing.columns import choose_weights, name_columns
from adapters.files.guessing.counts import Top, with_declared_nodes
from adapters.files.guessing.endpoints import choose_endpoints
from adapters.files.guessing.header import find_top
from adapters.files.guessing.notices import mention_skipped_edges
from adapters.files.guessing.numbers import default_to_one, parse_weights
from adapters.files.guessing.questions import question_matrix, question_spaces
from adapters.files.guessing.separators import split_table
from adapters.files.matrix import read_matrix
from adapters.files.nodes import index_names
from adapters.files.rows import Column, NamedColumns, Rows, as_texts, shown
from adapters.files.source import Source
from classical import EdgeList

_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")  # as numpy 2 prints one
_KONECT_BANNER = re.compile(r"%\s*(bip|sym|asym)\s+\w+\W*", re.IGNORECASE)


def read_table(source: Source) -> EdgeList:
    rows, separator, comments = split_table(source)
    if source.options.matrix:
        return read_matrix(rows, separator)
    konect = _konect_kind(comments, rows)
    dictionaries = len(rows) and rows[:1].column(2).matches(r"""\{(\s*['"}].*)?""")[0]
    top = Top()
    if len(rows) and not dictionaries and not (konect and source.options.header is None):
        question_matrix(rows)
        top = find_top(rows, comments, separator)
        if separator == " ":
            question_spaces(rows, top)
    rows = rows[top.rows :]
    if not len(rows):
        nothing = np.zeros(0, dtype=np.int64)
        return EdgeList(nothing, nothing, nothing, top.node_count or 0)
    rows.refuse(rows.widths < 2, "expected two nodes, separated as in the other rows")

    if dictionaries:
        ends, w = [rows.column(0), rows.column(1)], _dictionary_weights(rows, separator)
    else:
        ends, w = _read_columns(rows, top, separator, konect is not None)
    mention_skipped_edges(comments, ends)
    if konect == "bip":
        ends = _on_two_sides(ends)
    (u, v), nodes = index_names(*ends)
    if top.node_count is not None:
        return with_declared_nodes(source, top, u, v, w, nodes)
    return EdgeList(u, v, w, len(nodes), nodes=nodes)


def _read_columns(
    rows: Rows, top: Top, separator: str, is_konect: bool
) -> tuple[list[Column], NDArray[Any]]:
    source, line = rows.source, top.line or rows.line(0)
    rows, columns = name_columns(rows, top, separator)
    has_header, options = top.names is not None, source.options
    if is_konect and options.endpoints is None and options.weight is None:
        ends, others = [columns[0][1], columns[1][1]], columns[2:3]  # a fourth column has times
    else:
        ends, others = choose_endpoints(source, line, columns, has_header=has_header)
    weights = _weight_column(source, line, others, has_header)
    if weights is not None and not has_header and separator.isspace():
        weights = default_to_one(weights, rows.widths == 2)
    return ends, parse_weights(weights, len(rows), separator)


def _weight_column(
    source: Source, line: int, others: NamedColumns, has_header: bool
) -> Column | None:
    if not has_header and len(others) == 1 and source.options.weight is None:
        return others[0][1]
    return choose_weights(source, line, others, "column")


def _konect_kind(comments: Column, rows: Rows) -> str | None:
    """KONECT's files start with a line such as "% bip unweighted", and have no header."""
    above = comments.select(comments.lines < rows.lines.min(initial=2**62)).head(20)
    banners = (_KONECT_BANNER.fullmatch(above.text(index)) for index in range(len(above)))
    return next((banner[1].lower() for banner in banners if banner), None)


def _on_two_sides(ends: list[Column]) -> list[Column]:
    """Each side of a KONECT graph of kind "bip" has a node 1, so the names must tell them apart."""
    ends[0].source.notice(None, "has two sides; its nodes are named 'left 1', 'right 1' and so on")
    named = []
    for side, column in zip(("left", "right"), ends, strict=True):
        column.refuse(column.empty(), lambda _: "a node name is empty")
        prefix, space = as_texts([side, " "])
        named.append(
            replace(column, cells=pc.binary_join_element_wise(prefix, column.cells, space))
        )
    return named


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
            names = "two nodes without spaces" if separator == " " else "two nodes"
            found = shown(lines[number - 1])
            cause = f"expected {names} and a dict of plain values, found {found}"
            raise rows.source.error(number, cause) from None
        edges.append(Edge(number, "", "", attributes))
        if len(edges) % 2**14 == 0:
            rows.source.report(f"read {len(edges):,} edges")
    return attribute_weights(rows.source, edges)
