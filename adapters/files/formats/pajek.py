"""Pajek networks: `*Vertices`, then sections of edges.

networkx is given the vertices and a matrix one section at a time. Given the whole file, it would
merge vertices that share a label, and take edges for the vertices that a file leaves out. Listed
edges are only split into words, since networkx drops a faulty weight and rounds a long one.
"""

from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
import pyarrow.compute as pc

from adapters.files.formats.attributes import Edge, attribute_weights, text_column
from adapters.files.formats.through_networkx import reworded_errors
from adapters.files.guessing.numbers import is_count
from adapters.files.nodes import index_names, index_numbers
from adapters.files.rows import Column, shown
from adapters.files.source import Source
from adapters.files.splitting import split_lines, split_words
from classical import EdgeList

_DECIMAL = r"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?"


def read_pajek(source: Source) -> EdgeList:
    lines = split_lines(source)
    lines = lines.select(~lines.starts_with("%"))
    n, labels, edges = None, [], []
    for start, end in pairwise([*np.flatnonzero(lines.starts_with("*")).tolist(), len(lines)]):
        line, body = int(lines.lines[start]), lines[start + 1 : end]
        keyword, *arguments = lines.text(start).lower().split()
        if keyword == "*network" and n is None:
            continue
        if keyword == "*vertices" and n is None and arguments and is_count(arguments[0]):
            source.check_node_count(line, n := int(arguments[0]))
            labels = _labels(body, n)
        elif keyword in ("*edges", "*arcs") and n is not None:
            edges += _listed_edges(body)
        elif keyword == "*matrix" and n is not None:
            edges += _matrix_edges(body, n, line)
        else:
            raise source.error(
                line,
                f"{shown(lines.text(start))} is not read here; expected one '*Vertices COUNT', "
                "and then *Edges, *Arcs or *Matrix",
            )
    if n is None:
        raise source.error(None, "expected '*Vertices COUNT', as a Pajek network has")
    u = index_numbers(text_column(source, [(edge.line, edge.source) for edge in edges]), n)
    v = index_numbers(text_column(source, [(edge.line, edge.target) for edge in edges]), n)
    nodes = index_names(text_column(source, labels))[1] if labels else range(1, n + 1)
    return EdgeList(u, v, attribute_weights(source, edges), n, nodes=nodes)


def _labels(body: Column, n: int) -> list[tuple[int, str]]:
    """Each vertex's line and label, by number; none unless every vertex has a label of its own."""
    rows = split_words(body)
    numbers = index_numbers(rows.column(0), n)
    if len(set(numbers.tolist())) < n or (rows.widths < 2).any():
        return []
    # networkx would take the apostrophe of a bare O'Hara for a quote.
    quoted = pc.replace_substring_regex(
        body.cells, r'^(\d+\s+)([^\s"\'][^\s"]*\'[^\s"]*)', r'\1"\2"'
    )
    graph = _parse(body.source, [f"*Vertices {len(body)}", *quoted.to_pylist()])
    if len(graph) != n or len(body) != n or "" in graph:
        return []
    labels = list(zip(body.lines.tolist(), graph, strict=True))
    return [labels[index] for index in np.argsort(numbers)]


def _listed_edges(body: Column) -> list[Edge]:
    rows = split_words(body)
    rows.refuse(rows.widths < 2, "expected 'FROM TO [WEIGHT]'")
    # A letter in the third place starts the drawing instructions, such as "c Blue".
    third = rows.column(2)
    is_drawing = third.matches("[a-zA-Z]{1,4}[12]?") & (rows.widths > 3)
    if not body.source.options.unweighted:
        is_faulty = ~third.matches(_DECIMAL) & ~is_drawing
        third.refuse(is_faulty, lambda cell: f"the weight {cell} is not a number")
    cells = zip(*(rows.column(j).cells.to_pylist() for j in range(3)), strict=True)
    return [
        _edge(line, u, v, "" if drawing else w)
        for (u, v, w), drawing, line in zip(cells, is_drawing, body.lines.tolist(), strict=True)
    ]


def _matrix_edges(body: Column, n: int, line: int) -> list[Edge]:
    rows = split_words(body)
    if len(rows) != n or (rows.widths != n).any():
        raise body.source.error(line, f"expected a square matrix, {n:,} rows of {n:,} numbers")
    vertices = [f"{number} {number}" for number in range(1, n + 1)]
    graph = _parse(body.source, [f"*Vertices {n}", *vertices, "*Matrix", *body.cells.to_pylist()])
    return [_edge(rows.line(int(u) - 1), u, v, str(w)) for u, v, w in graph.edges(data="weight")]


def _edge(line: int, u: str, v: str, weight: str) -> Edge:
    return Edge(line, u, v, {"weight": (line, weight.removesuffix(".0"))} if weight else {})


def _parse(source: Source, lines: list[str]) -> Any:
    with reworded_errors(source, "Pajek"):
        return nx.parse_pajek(lines)
