"""Edges with named attributes, as the formats that are not tables hold them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.files.guessing.columns import choose_weights
from adapters.files.guessing.numbers import default_to_one, parse_weights
from adapters.files.nodes import index_names
from adapters.files.rows import Column, as_texts, shown
from adapters.files.source import Source
from classical import EdgeList


@dataclass
class Node:
    line: int  # 0 where the parser does not tell
    id: str
    name: str


@dataclass
class Edge:
    line: int
    source: str
    target: str
    attributes: dict[str, tuple[int, str]] = field(default_factory=dict)  # name: (line, text)


def build_edge_list(source: Source, nodes: list[Node], edges: list[Edge]) -> EdgeList:
    """Join declared nodes and the edges between them, keeping the file's order."""
    indices: dict[str, int] = {}
    for index, node in enumerate(nodes):
        if indices.setdefault(node.id, index) != index:
            raise source.error(node.line, f"node {shown(node.id)} is declared twice")
    for edge in edges:
        for end in (edge.source, edge.target):
            if end not in indices:
                raise source.error(edge.line, f"the edge's node {shown(end)} is not declared")
    _, names = index_names(text_column(source, [(node.line, node.name) for node in nodes]))
    u = np.array([indices[edge.source] for edge in edges], dtype=np.int64)
    v = np.array([indices[edge.target] for edge in edges], dtype=np.int64)
    return EdgeList(u, v, attribute_weights(source, edges), len(nodes), nodes=names)


def attribute_weights(source: Source, edges: list[Edge]) -> NDArray[Any]:
    names = dict.fromkeys(name for edge in edges for name in edge.attributes)
    columns = [
        (name, text_column(source, [edge.attributes.get(name, (edge.line, "")) for edge in edges]))
        for name in names
    ]
    chosen = choose_weights(source, None, columns, "edge attribute") if edges else None
    for name, column in columns:
        if column is chosen:
            missing = np.array([name not in edge.attributes for edge in edges])
            return parse_weights(default_to_one(column, missing), len(edges))
    return parse_weights(None, len(edges))


def text_column(source: Source, cells: list[tuple[int, str]]) -> Column:
    lines = np.array([line for line, _ in cells], dtype=np.int64)
    return Column(source, as_texts([text for _, text in cells]), lines)
