import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy
import torch
from hypothesis import given, settings

from adapters.networkx import backend as networkx_backend
from adapters.networkx.info import FUNCTIONS
from neuralds import NeuralDSU
from neuralds.testing import graphs

SPANNING = [name for name in FUNCTIONS if "spanning" in name]


@pytest.fixture
def loaded(monkeypatch):
    """The learned structures that the backend makes."""
    structures, load = [], NeuralDSU.load

    def recording(*args, **kwargs):
        structures.append(load(*args, **kwargs))
        return structures[-1]

    monkeypatch.setattr(NeuralDSU, "load", recording)
    return structures


def labelled(edges, kind):
    graph = kind(title="roads")
    graph.add_node("alone", colour="red")
    for position, (u, v, w) in enumerate(edges):
        key = {"key": f"k{position}"} if graph.is_multigraph() else {}
        graph.add_edge(u, v, **key, km=w, position=position)
    return graph


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@settings(max_examples=30)
@given(graphs())
def test_every_function_answers_as_networkx_does(kind, edges):
    graph = labelled(edges, kind)
    for function in nx.minimum_spanning_tree, nx.maximum_spanning_tree:
        tree = function(graph, "km", backend="neuralds")
        assert type(tree) is kind
        assert nx.utils.graphs_equal(tree, function(graph, "km"))
    for function in nx.minimum_spanning_edges, nx.maximum_spanning_edges:
        for keys, data in (True, True), (True, False), (False, True), (False, False):
            arguments = graph, "kruskal", "km", keys, data
            assert list(function(*arguments, backend="neuralds")) == list(function(*arguments))
    components = list(nx.connected_components(graph))
    assert list(nx.connected_components(graph, backend="neuralds")) == components
    assert nx.number_connected_components(graph, backend="neuralds") == len(components)
    assert nx.is_connected(graph, backend="neuralds") == (len(components) == 1)
    node = next(iter(components[-1]))
    assert nx.node_connected_component(graph, node, backend="neuralds") == components[-1]


def test_a_changed_weight_is_seen_by_the_next_call():
    graph = nx.cycle_graph(3)
    assert nx.minimum_spanning_tree(graph, backend="neuralds").has_edge(0, 1)
    graph[0][1]["weight"] = 5
    assert not nx.minimum_spanning_tree(graph, backend="neuralds").has_edge(0, 1)


@pytest.mark.parametrize("number", [Fraction, Decimal])
def test_weights_finer_than_a_float_keep_their_order(number):
    graph = nx.cycle_graph(3)
    graph[0][1]["weight"] = number("1.00000000000000000001")
    assert not nx.minimum_spanning_tree(graph, backend="neuralds").has_edge(0, 1)


@pytest.mark.parametrize("number", [np.array, torch.tensor, sympy.Integer, np.longdouble])
@pytest.mark.parametrize("function", [nx.minimum_spanning_tree, nx.maximum_spanning_tree])
def test_any_weights_that_networkx_can_sort_give_its_tree(function, number):
    graph = nx.complete_graph(5)
    for u, v in graph.edges:  # a float cannot tell these apart
        graph[u][v]["weight"] = number(2**60 + (7 * u + 3 * v) % 5)
    assert list(function(graph, backend="neuralds").edges) == list(function(graph).edges)


def test_a_priority_list_leaves_one_component_to_networkx(loaded):
    with nx.config.backend_priority(algos=["neuralds"]):
        assert nx.node_connected_component(nx.Graph([(0, 1), (2, 3)]), 2) == {2, 3}
    assert not loaded


def test_nan_is_refused_or_ignored():
    graph = nx.Graph([(0, 1, {"weight": math.nan}), (1, 2, {})])
    with pytest.raises(ValueError, match=r"edge \(0, 1\)"):
        nx.minimum_spanning_tree(graph, backend="neuralds")
    assert list(nx.minimum_spanning_tree(graph, ignore_nan=True, backend="neuralds").edges) == [
        (1, 2)
    ]


@pytest.mark.parametrize("name", SPANNING)
def test_directed_graphs_and_other_algorithms_are_refused(name):
    with pytest.raises(nx.NetworkXNotImplemented):
        getattr(nx, name)(nx.DiGraph([(0, 1)]), backend="neuralds")
    with pytest.raises(NotImplementedError, match="for the given arguments"):
        getattr(nx, name)(nx.path_graph(3), algorithm="prim", backend="neuralds")


def test_priorities_send_calls_to_the_learned_structure(loaded):
    graph = nx.les_miserables_graph()
    with nx.config.backend_priority(algos=["neuralds"], generators=["neuralds"]):
        assert nx.minimum_spanning_tree(graph).size("weight") == 105
        assert len(list(nx.minimum_spanning_edges(graph))) == 76
        assert nx.is_connected(graph)
        assert nx.minimum_spanning_tree(graph, algorithm="prim").size("weight") == 105
    assert [(len(ds), ds.n_sets, ds.certified) for ds in loaded] == [(77, 1, True)] * 3


def test_the_model_can_be_configured(tmp_path):
    missing = str(tmp_path / "mine.safetensors")
    with nx.config.backends.neuralds(model=missing), pytest.raises(FileNotFoundError, match="mine"):
        nx.is_connected(nx.path_graph(2), backend="neuralds")


def test_networkx_is_told_of_every_function():
    for name in FUNCTIONS:
        assert "neuralds" in getattr(nx, name).backends
        assert callable(getattr(networkx_backend, name))


def test_importing_networkx_loads_nothing_heavy():
    code = "import sys, networkx; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "adapters.networkx.info" in modules
    assert not {"classical", "neuralds", "numpy", "torch"} & set(modules)
