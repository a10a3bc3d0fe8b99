from functools import partial
from math import inf
from random import Random

import networkx as nx
import pytest

from classical import LinkCutTree, WeightedForest
from neuralds import NeuralLinkCutTree
from tests.naive import NaiveForest, outcome

FORESTS = [LinkCutTree, partial(NeuralLinkCutTree.load, "lct-full"), NaiveForest]
WEIGHTS = [[-3, 0, 0, 2, 7], [1, 2**70, -(2**62)], [0.5, -2, 4], [1, inf], [-inf, -inf, 2]]


@pytest.mark.parametrize("make", FORESTS)
@pytest.mark.parametrize("weights", WEIGHTS)
def test_against_networkx(make, weights):
    forest, graph, random = WeightedForest(make()), nx.Graph(), Random(0)
    for step in range(500):
        u, v, w = *random.choices("abcdefghijk"[: 3 + step // 20], k=2), random.choice(weights)
        known = u in graph and v in graph
        if graph.has_edge(u, v) and random.random() < 0.5:
            forest.remove_edge(u, v)
            graph.remove_edge(u, v)
        elif graph.has_edge(u, v):
            forest.set_weight(u, v, w)
            graph[u][v]["w"] = w
        elif u != v and not (known and nx.has_path(graph, u, v)):
            forest.add_edge(u, v, w)
            graph.add_edge(u, v, w=w, ends=(u, v))
        else:
            assert outcome(forest, "add_edge", u, v, w) is ValueError
        u, v = random.choices(list(graph) or "a", k=2)
        names = ["distance", "heaviest_edge", "lightest_edge"][: 1 + step // 60]
        if u not in graph or not nx.has_path(graph, u, v):
            refusal = ValueError if u in graph else KeyError
            assert {outcome(forest, name, u, v) for name in names} == {refusal}
            assert outcome(forest, "connected", u, v) in (False, KeyError)
            continue
        path = nx.shortest_path(graph, u, v)
        edges = [(*graph[a][b]["ends"], graph[a][b]["w"]) for a, b in nx.utils.pairwise(path)]
        expected = sum(edge[2] for edge in edges)
        assert (forest.connected(u, v), forest.distance(u, v)) == (True, expected)
        assert float in map(type, weights) or type(forest.distance(u, v)) is type(expected)
        for name, pick in zip(names[1:], (max, min), strict=False):
            edge = outcome(forest, name, u, v)
            assert edge in edges if edges else edge is ValueError
            assert not edges or edge[2] == pick(x[2] for x in edges)


def test_refusals_change_nothing():
    forest = WeightedForest()
    forest.add_edge(1, 2, 5)
    forest.add_edge(2, 3, 5)
    for error, name, *arguments in [
        (ValueError, "add_edge", 4, 4, 1),
        (ValueError, "add_edge", 4, None, 1),
        (ValueError, "add_edge", 4, 1, float("nan")),
        (ValueError, "remove_edge", 1, 3),
        (ValueError, "set_weight", 1, 2, "7"),
        (KeyError, "set_weight", 1, 4, 7),
        (KeyError, "connected", 1, 4),
    ]:
        assert outcome(forest, name, *arguments) is error
    assert forest.distance(1, 3) == 10


def test_what_it_needs_of_its_forest():
    forest = WeightedForest(NeuralLinkCutTree.load("lct-max"))
    forest.add_edge(1, 2, 5)
    assert forest.lightest_edge(2, 1) == (1, 2, 5)
    with pytest.raises(NotImplementedError, match="lct-full"):
        forest.distance(1, 2)
    with pytest.raises(ValueError, match="has a combine"):
        WeightedForest(LinkCutTree(combine=max))


def test_removed_edges_leave_no_elements_behind():
    forest = WeightedForest(inner := LinkCutTree())
    for w in range(100):
        forest.add_edge("a", "b", w)
        forest.remove_edge("b", "a")
    assert len(inner) == 4


def test_a_refused_weight_adds_no_node_and_a_removed_one_is_forgotten():
    forest = WeightedForest()
    forest.add_edge("a", "b", 2**1000)
    assert forest.distance("a", "b") == 2**1000
    assert outcome(forest, "add_edge", "c", "d", 0.5) is ValueError
    assert {outcome(forest, "connected", x, x) for x in "cd"} == {KeyError}
    forest.add_edge("x", "y", 1)
    assert outcome(forest, "heaviest_edge", "a", "x") is ValueError
    assert forest.distance("a", "b") == 2**1000
    forest.remove_edge("a", "b")
    forest.add_edge("d", "c", 0.5)
    assert forest.distance("c", "d") == 0.5


def test_nodes_that_are_taken_back_leave_the_others_in_reach():
    forest, random = WeightedForest(), Random(0)
    names = [random.random() for _ in range(300)]
    forest.add_edge("a", "b", 2**1000)
    forest.distance("a", "b")
    for count, name in enumerate(names[1:], 1):
        forest.add_edge(name, names[count - 1], 1)
        assert outcome(forest, "add_edge", -name, name + 1, 0.5) is ValueError
    assert [forest.distance(names[0], name) for name in names] == list(range(300))
