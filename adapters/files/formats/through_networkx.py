"""GEXF and node-link JSON, which networkx parses.

networkx would add a node that no one declared, merge some parallel edges and lose the edges' order,
which breaks ties. So each edge is given its position as a key, and the nodes are checked here.
"""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

import networkx as nx

from adapters.files.formats.attributes import Edge, Node, build_edge_list
from adapters.files.formats.graphml import parse_xml
from adapters.files.source import Source
from classical import EdgeList


def read_node_link(source: Source) -> EdgeList:
    try:
        document = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise source.error(getattr(error, "lineno", None), f"bad JSON: {cause}") from None
    keys = {*document} & {"nodes", "edges", "links"} if isinstance(document, dict) else set()
    if len(keys) != 2 or "nodes" not in keys:
        raise source.error(None, 'expected node-link JSON, with "nodes" and "edges" or "links"')
    with reworded_errors(source, "node-link JSON"):
        links = document["edges" if "edges" in keys else "links"]
        edges = [{**link, "key": position} for position, link in enumerate(links)]
        plain = {"directed": True, "multigraph": True, "nodes": document["nodes"], "edges": edges}
        graph: Any = nx.node_link_graph(plain, edges="edges")
        declared = list(nx.node_link_graph({**plain, "edges": []}, edges="edges"))
    if any(node != node for node in graph):
        raise source.error(None, "a node's id is NaN")
    ordered = sorted(graph.edges(keys=True, data=True), key=lambda edge: edge[2])
    return build_edge_list(source, [Node(0, str(x), str(x)) for x in declared], _edges(ordered))


def read_gexf(source: Source) -> EdgeList:
    builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parse_xml(source, parser)
    root = builder.close()
    if root.tag != "gexf" or len(root.findall("graph")) != 1:
        raise source.error(None, "expected <gexf> with one <graph>")
    nodes = [Node(0, node.get("id", ""), node.get("id", "")) for node in root.iter("node")]
    edges = list(root.iter("edge"))
    with reworded_errors(source, "GEXF"):
        graph = nx.read_gexf(io.BytesIO(_edges_alone(root, edges)))
    for *_, attributes in graph.edges(data=True):
        for name, default in graph.graph["edge_default"].items():
            attributes.setdefault(name, default)
    ordered = sorted(graph.edges(data=True), key=lambda edge: int(edge[2].pop("id")))
    return build_edge_list(source, nodes, _edges(ordered))


def _edges_alone(root: ElementTree.Element, edges: list[ElementTree.Element]) -> bytes:
    """The document without what networkx stumbles over: drawing, times and mixed directions."""
    document = ElementTree.Element("gexf", xmlns="http://www.gexf.net/1.2draft")
    graph = ElementTree.SubElement(document, "graph", defaultedgetype="directed")
    graph.extend(root.findall("graph/attributes[@class='edge']"))
    listed = ElementTree.SubElement(graph, "edges")
    for position, edge in enumerate(edges):
        kept = {name: edge.attrib[name] for name in ("source", "target")}
        kept |= {"weight": edge.attrib["weight"]} if "weight" in edge.attrib else {}
        copy = ElementTree.SubElement(listed, "edge", kept, id=str(position))
        copy.extend(edge.findall("attvalues"))
    return bytes(ElementTree.tostring(document))


def _edges(ordered: Iterable[tuple[Any, ...]]) -> list[Edge]:
    return [
        Edge(0, str(u), str(v), {name: (0, str(value)) for name, value in attributes.items()})
        for u, v, *_, attributes in ordered
    ]


@contextmanager
def reworded_errors(source: Source, format_name: str) -> Iterator[None]:
    source.report(f"parsing {format_name}")
    try:
        yield
    except KeyError as error:
        raise source.error(None, f"bad {format_name}: {error} is missing or unknown") from None
    except (nx.NetworkXError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise source.error(None, f"bad {format_name}: {error}") from None
