"""Spanning forests of 10^6 edges on 10^5 nodes, at once and as a stream."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import networkx as nx
import numpy as np
import rustworkx
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from benchmarks.measure import Row, at_most, race
from classical import DSU, EdgeList, LinkCutTree, OnlineMST, kruskal
from neuralds import NeuralDSU, NeuralLinkCutTree

NODES, EDGES = 10**5, 10**6


def run() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    # No pair repeats, since scipy would add up the weights.
    us, vs = np.divmod(rng.choice(NODES**2, size=EDGES, replace=False), NODES)
    ws = rng.random(EDGES)
    matrix = coo_array((ws, (us, vs)), shape=(NODES, NODES)).tocsr()
    expected = minimum_spanning_tree(matrix).sum()

    def checked(solve: Callable[[], Any]) -> None:
        if not math.isclose(weight := solve(), expected):
            raise AssertionError(f"the forest weighs {weight}, and scipy's {expected}")

    def seconds(repeats: int, **solvers: Callable[[], Any]) -> list[float]:
        entries = {name: (checked, lambda solve=solve: solve) for name, solve in solvers.items()}
        return list(race(entries, repeats).values())

    scipy, *ours = seconds(
        9,
        scipy=lambda: minimum_spanning_tree(matrix).sum(),
        classical=lambda: kruskal(EdgeList(us, vs, ws, NODES), DSU()).weight,
        learned=lambda: kruskal(EdgeList(us, vs, ws, NODES), NeuralDSU.load()).weight,
    )
    for kind, own, limit in zip(("classical", "learned"), ours, (0.21, 0.23), strict=True):
        detail = f"{own * 1e3:.0f} ms, {scipy * 1e3:.0f} ms"
        yield at_most(f"`kruskal`, 10^6 edges: {kind} / scipy", own / scipy, limit, detail)

    def streamed(forest: Any) -> float:
        mst = OnlineMST(forest)
        mst.add_edges(us, vs, ws)
        return mst.weight

    classical, learned = seconds(
        3,
        classical=lambda: streamed(LinkCutTree()),
        learned=lambda: streamed(NeuralLinkCutTree.load("lct-max")),
    )
    work = "`OnlineMST.add_edges`, 10^6 edges"
    yield at_most(f"{work}: classical / one scipy MST", classical / scipy, 19, f"{classical:.1f} s")
    yield at_most(f"{work}: learned / classical", learned / classical, 1.2, f"{learned:.1f} s")

    triples = list(zip(us.tolist(), vs.tolist(), ws.tolist(), strict=True))

    def singly(forest: Any) -> float:
        mst = OnlineMST(forest)
        for triple in triples:
            mst.add_edge(*triple)
        return mst.weight

    classical, learned = seconds(
        3,
        classical=lambda: singly(LinkCutTree()),
        learned=lambda: singly(NeuralLinkCutTree.load("lct-max")),
    )
    work = "`OnlineMST.add_edge`, the same edges one at a time"
    yield at_most(f"{work}: classical / one scipy MST", classical / scipy, 25, f"{classical:.1f} s")
    yield at_most(f"{work}: learned / classical", learned / classical, 1.2, f"{learned:.1f} s")

    late = np.triu_indices(2000, 1)  # each node's edges are heavier than all among earlier ones
    entries = {
        "batch": (lambda mst: mst.add_edges(*late, late[1]), OnlineMST),
        "singly": (
            lambda mst: [*map(mst.add_edge, *(late[i].tolist() for i in (0, 1, 1)))],
            OnlineMST,
        ),
    }
    batch, one_by_one = race(entries, 3).values()
    work = "a complete graph of 2,000 nodes, with weights max(i, j): `add_edges` / `add_edge`"
    yield at_most(work, batch / one_by_one, 1, f"{batch:.2f} s, {one_by_one:.2f} s")

    rust, graph = rustworkx.PyGraph(), nx.MultiGraph()
    rust.extend_from_weighted_edge_list(triples)
    graph.add_weighted_edges_from(triples)
    peers = {
        "rustworkx": lambda: sum(e[2] for e in rustworkx.minimum_spanning_edges(rust, float)),
        "networkx": lambda: sum(e[-1]["weight"] for e in nx.minimum_spanning_edges(graph)),
    }
    for name, solve in peers.items():
        (theirs,) = seconds(2, peer=solve)
        yield Row(
            f"MST of its own graph type: {name} / scipy",
            f"{theirs / scipy:.2f}x ({theirs * 1e3:,.0f} ms)",
        )
