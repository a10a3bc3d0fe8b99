"""`read_graph`: recognise a file's format and read it."""

import os
from importlib import import_module
from typing import Literal

from adapters.files.guessing.formats import guess_format
from adapters.files.source import Options, Source, open_source
from classical import EdgeList

# Each format's module and function. They load on first use, since networkx is slow to import.
_READERS = {
    "table": ("table", "read_table"),
    "Parquet": ("formats.columnar", "read_columnar"),
    "Feather": ("formats.columnar", "read_columnar"),
    "DIMACS": ("formats.dimacs", "read_dimacs"),
    "Matrix Market": ("formats.matrix_market", "read_matrix_market"),
    "GraphML": ("formats.graphml", "read_graphml"),
    "GML": ("formats.gml", "read_gml"),
    "GEXF": ("formats.through_networkx", "read_gexf"),
    "JSON": ("formats.through_networkx", "read_node_link"),
    "Pajek": ("formats.pajek", "read_pajek"),
}


def read_graph(
    file: str | os.PathLike[str],
    *,
    weight: str | None = None,
    unweighted: bool = False,
    endpoints: tuple[str, str] | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8",
    matrix: bool = False,
    adjacency: bool = False,
) -> EdgeList:
    """Read a graph file, gzipped or not.

    It may be a table (CSV, TSV, an edge list, Parquet or Feather), DIMACS, Matrix Market, GraphML,
    GML, GEXF, Pajek or node-link JSON.

    Edges keep the file's order and nodes their names. A file that cannot be read rightly raises
    `ValueError` with its name, the line and the cause. Choices made on the caller's behalf are
    logged as warnings, by the logger "adapters".

    Args:
        file: a path, or "-" for standard input.
        weight: the column or edge attribute that holds the weights. By default it is the one
            named "weight", or else the only numeric one. Without a header, columns are named
            "1", "2" and so on.
        unweighted: give every edge weight 1, whatever the file holds.
        endpoints: the two columns of a table that hold the nodes.
        header: whether a table starts with a header; by default its rows decide.
        decimal: the decimal mark; by default the numbers decide.
        encoding: the text's encoding.
        matrix: the table is a square matrix of distances, with or without labels.
        adjacency: the table is a square matrix in which 0 means no edge.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"the decimal mark is '.' or ',', not {decimal!r}")
    if unweighted and weight is not None:
        raise ValueError("--weight and --unweighted contradict each other; pass one")
    if not all(isinstance(name, str | None) for name in (weight, *(endpoints or ()))):
        raise TypeError('columns are named by strings; without a header, by "1", "2" and so on')
    if (matrix or adjacency) and (weight is not None or endpoints is not None):
        raise ValueError("a matrix has no columns of nodes or weights for --endpoints and --weight")
    layout: Literal["distances", "adjacency"] | None
    layout = "adjacency" if adjacency else "distances" if matrix else None
    options = Options(weight, unweighted, endpoints, header, decimal, encoding, layout)
    with open_source(file, options) as source:
        name = guess_format(source)
        _check_format(source, name)
        module, function = _READERS[name]
        graph: EdgeList = getattr(import_module(f"adapters.files.{module}"), function)(source)
        if not len(graph):
            source.notice(None, "holds no edges")
        return graph


def _check_format(source: Source, name: str) -> None:
    options = source.options
    if name not in _READERS:
        raise source.error(
            None,
            f"this format is not read ({name}); save the graph as CSV, Parquet, an edge list, "
            "DIMACS, Matrix Market, GraphML, GML, GEXF, Pajek or node-link JSON",
        )
    if name in ("Parquet", "Feather") and options.header is False:
        raise source.error(None, f"--no-header does not apply, since {name} names its columns")
    if name not in ("table", "Parquet", "Feather"):
        if options.endpoints or options.matrix or options.header is not None:
            cause = "--endpoints, --header and --matrix apply to tables and edge lists only"
            raise source.error(None, f"{cause}, and this is {name}")
        if name in ("DIMACS", "Matrix Market", "Pajek") and options.weight not in (None, "weight"):
            cause = f"this format has no named columns for --weight {options.weight}"
            raise source.error(None, cause)
