"""A pytest plugin that runs scipy's and networkx's own tests on our classes, on each structure."""

import networkx as nx
import pytest

import adapters
from classical import DSU
from neuralds import NeuralDSU

MAKERS = {
    "classical": DSU,
    "learned": NeuralDSU.load,
    "discovered": lambda: NeuralDSU.load("dsu-discovered"),
}
made = {name: set() for name in MAKERS}  # the test modules that asked for a structure


@pytest.fixture(autouse=True, params=list(made))
def ours(request, monkeypatch):
    def factory():
        made[request.param].add(request.module.__name__)
        return MAKERS[request.param]()

    def on_ours(adapter):
        return lambda elements=None: adapter(elements, ds=factory())

    monkeypatch.setattr(request.module, "DisjointSet", on_ours(adapters.DisjointSet), raising=False)
    monkeypatch.setattr(nx.utils, "UnionFind", on_ours(adapters.UnionFind))
    with adapters.use_in_networkx(factory):
        yield


def pytest_terminal_summary(terminalreporter):
    for structure, modules in made.items():
        for module in sorted(modules):
            terminalreporter.write_line(f"{module} ran on a {structure} structure")
