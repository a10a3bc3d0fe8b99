import math

import numpy as np
import pytest

from adapters import read_graph
from classical import (
    DSU,
    LinkCutTree,
    OnlineMST,
)
from neuralds import NeuralLinkCutTree
from tests.classical.graphs.test_algorithms import networkx_weight, random_edges
from tests.classical.graphs.test_dynamic_mst import FORESTS
from tests.naive import NaiveForest


def follow_stream(mst, edges, checkpoints=8):
    size = -(-len(edges) // checkpoints)
    for start in range(0, len(edges), size):
        if start // size % 4 < 2:
            mst.add_edges(*zip(*edges[start : start + size], strict=True))
        else:
            for edge in edges[start : start + size]:
                mst.add_edge(*edge)
        assert mst.weight == networkx_weight(edges[: start + size])
        assert mst.weight == sum(w for _, _, w in mst.edges)


@pytest.mark.parametrize("order", ["random", "sorted", "reversed"])
def test_online_mst_all_along_a_stream(make_valued, order):
    edges = random_edges(40, 240, weights=60)
    if order != "random":
        edges.sort(key=lambda edge: edge[2], reverse=order == "reversed")
    forest = make_valued()
    follow_stream(OnlineMST(forest), edges)
    assert len(forest) <= 2 * 40


@pytest.mark.parametrize("make", [LinkCutTree, lambda: NeuralLinkCutTree.load("lct-max")])
def test_online_mst_on_the_roads_of_rome(data, make):

    mst = OnlineMST(make())
    follow_stream(mst, list(read_graph(data / "graphs" / "rome99.gr")))
    assert (mst.weight, mst.n_components) == (1186386, 1)


@pytest.mark.parametrize("make", [LinkCutTree, NaiveForest])
def test_online_mst_filters_long_batches_and_loses_nothing(make):
    edges = random_edges(30, 6000, weights=500) + random_edges(60, 2000, 1, weights=10**5)
    edges += [(u, v, w - 100) for u, v, w in random_edges(70, 8000, 2, weights=10**4)]
    follow_stream(OnlineMST(make()), edges, checkpoints=2)


def test_online_mst_reports_what_it_displaces(make_valued):
    mst = OnlineMST(make_valued())
    assert mst.add_edge("a", "a", -9) is None
    assert mst.add_edge("a", "b", 2**53 + 1) is None
    assert mst.add_edge("b", "a", 2**53) == ("a", "b", 2**53 + 1)
    assert mst.add_edge("a", "b", 2**53) is None
    assert (mst.edges, mst.weight) == ([("b", "a", 2**53)], 2**53)
    mst.add_edge("b", "c", math.inf)
    assert mst.weight == math.inf
    mst.add_edges("cb", "ba", [0.1, 0.2])
    assert mst.weight == math.fsum([0.1, 0.2])
    mst.add_edges("cc", "bb", [-math.inf, -math.inf])
    assert mst.edges == [("b", "a", 0.2), ("c", "b", -math.inf)]


def test_online_mst_refusals_lose_nothing():
    mst = OnlineMST(NaiveForest())
    with pytest.raises(ValueError, match=r"edge \(2, 3\) is NaN"):
        mst.add_edges(np.array([0, 2]), np.array([1, 3]), np.array([1, math.nan]))
    with pytest.raises(ValueError, match="differ in length"):
        mst.add_edges([0], [1], [])
    assert (mst.edges, mst.n_components) == ([], 0)
    with pytest.raises(ValueError, match="elements already"):
        OnlineMST(LinkCutTree(1))
    with pytest.raises(TypeError, match="path_max"):
        OnlineMST(DSU())
    with pytest.raises(NotImplementedError, match="set_value"):
        OnlineMST(NeuralLinkCutTree.load("lct"))


class Counting(LinkCutTree):
    calls = 0

    def path_max(self, u, v):
        self.calls += 1
        return super().path_max(u, v)

    def find_many(self, us):
        self.calls += len(us)
        return super().find_many(us)


def test_a_batch_asks_little_of_the_forest_when_each_node_comes_late():
    us, vs = np.triu_indices(600, 1)
    mst = OnlineMST(forest := Counting())
    mst.add_edges(us, vs, vs)
    assert mst.weight == sum(range(600))
    assert forest.calls < len(us) / 4


@pytest.mark.parametrize("make", FORESTS)
def test_offer_returns_the_edge_left_out(make):
    mst = OnlineMST(make())
    edges = [("a", "b", 5), ("b", "c", 1), ("a", "c", 2), ("c", "a", 2), ("d", "d", 0)]
    assert [mst.offer(*edge) for edge in edges] == [None, None, edges[0], *edges[3:]]
    assert (mst.weight, mst.n_components) == (3, 2)


def test_a_small_batch_does_not_look_at_the_whole_forest(monkeypatch):
    mst = OnlineMST()
    mst.add_edges(range(5000), range(1, 5001), range(5000))
    monkeypatch.setattr("classical.online_mst.calls.edges_of", None)
    mst.add_edges([0, 0], [10, 5000], [1, 10**6])
    assert mst.weight == sum(range(5000)) - 9 + 1
