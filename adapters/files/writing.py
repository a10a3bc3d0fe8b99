"""A spanning forest as CSV, TSV or GraphML."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

from classical.atomic import check_destination, replacing
from classical.spanning.edge_list import Edge

_SUFFIXES = (".csv", ".tsv", ".graphml")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"cannot write {path}: end its name in .csv, .tsv or .graphml")
    check_destination(path)


def write_forest(path: Path, nodes: Sequence[Any], edges: list[Edge]) -> None:
    """Replace `path` in one step. Only GraphML has a place for nodes without edges."""
    check_output(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".graphml":
            _write_graphml(file, nodes, edges)
        else:
            _write_table(file, "," if path.suffix.lower() == ".csv" else "\t", edges)


def _write_table(file: BinaryIO, separator: str, edges: list[Edge]) -> None:
    # Quotes keep a name like "# 1" from passing for a comment when the file is read again.
    marked = any(str(u).startswith(("#", "%")) for u, _, _ in edges)
    with io.TextIOWrapper(file, "utf-8", newline="") as text:
        writer = csv.writer(
            text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC if marked else csv.QUOTE_MINIMAL
        )
        writer.writerow(("source", "target", "weight"))
        writer.writerows((_inert(u), _inert(v), w) for u, v, w in edges)


def _inert(name: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    is_formula = isinstance(name, str) and name.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{name}" if is_formula else name


def _write_graphml(file: BinaryIO, nodes: Sequence[Any], edges: list[Edge]) -> None:
    import networkx as nx

    for name in nodes:
        if isinstance(name, str) and _NOT_IN_XML.search(name):
            raise ValueError(f"XML cannot hold the node name {name!r}; write a .csv file instead")
    # An approximate model may accept parallel edges, and none may be lost.
    parallel = len({frozenset(edge[:2]) for edge in edges}) < len(edges)
    graph: nx.Graph[Any] = nx.MultiGraph() if parallel else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from(edges)
    nx.write_graphml(graph, file)
