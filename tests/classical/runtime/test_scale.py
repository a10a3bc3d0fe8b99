import math
import os
import signal
import subprocess
import sys
import tracemalloc
from itertools import cycle

import numpy as np
import pytest

from classical import DSU, EdgeList, LinkCutTree, kruskal
from classical.kernels import loading
from classical.trace.workloads import pairs
from neuralds import NeuralDSU, NeuralLinkCutTree
from neuralds.evaluation import evaluate

CHAIN = 500_000


@pytest.mark.parametrize("model", ["dsu", "lct"])
def test_a_million_elements_pointer_for_pointer(model):
    result = evaluate(model, n=10**6, sequences=1)
    assert (result.ops, result.engine) == (1_500_000, "compiled")
    assert (result.exact_sequences, result.pointer_accuracy) == (1, 1)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("make", [DSU, NeuralDSU.load])
def test_a_long_chain_of_sets(make, direction):
    order = np.arange(CHAIN)[::direction]
    ds = make(elements=CHAIN, priorities=order)
    ds.union_many(order[:-1], order[1:])
    assert (ds.pointers()[order[:-1]] == order[1:]).all()
    assert (ds.find_many(order) == order[-1]).all()


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("make", [LinkCutTree, NeuralLinkCutTree.load])
def test_a_long_chain_of_links(make, direction):
    order = np.arange(CHAIN)
    forest = make(elements=CHAIN)
    forest.union_many(*(order[:-1], order[1:])[::direction])
    root = CHAIN - 1 if direction == 1 else 0
    assert forest.find(CHAIN - 1 - root) == root
    forest.evert(CHAIN - 1 - root)
    assert (forest.find_many(order) == CHAIN - 1 - root).all()
    if make is LinkCutTree:
        assert forest.path(0, CHAIN - 1) == order.tolist()


@pytest.mark.parametrize(
    ("make", "limit"),
    [(DSU, 16), (NeuralDSU.load, 16), (LinkCutTree, 32), (NeuralLinkCutTree.load, 32)],
)
def test_bytes_an_element(make, limit):
    n, graph = 50_000, EdgeList([0], [1], [1], 50_000)
    kruskal(graph, make())
    tracemalloc.start()
    try:
        ds = make()
        kruskal(graph, ds)
        ds.add(n)  # the worst moment: the arrays have just grown
        assert 0 < tracemalloc.get_traced_memory()[0] <= limit * n
    finally:
        tracemalloc.stop()


def test_ctrl_c_ends_a_batch_and_leaves_a_valid_structure(make, monkeypatch):
    ds, twin = make(3000), DSU(3000)
    count = 300 if getattr(ds, "engine", "") == "network" else 40_000
    us, vs = pairs("random", 3000, count)
    run, done = ds._backend.call_many, []

    def interrupted(name, firsts, seconds, answers):
        signal.raise_signal(signal.SIGINT)
        run(name, firsts, seconds, answers)
        done.append(len(firsts))

    monkeypatch.setattr(ds._backend, "call_many", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ds.union_many(us, vs)
    monkeypatch.undo()
    assert len(done) == 1
    assert done[0] < count
    twin.union_many(us[: done[0]], vs[: done[0]])
    assert (ds.sets(), ds.n_sets) == (twin.sets(), twin.n_sets)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("patience", [0, math.inf], ids=["numba", "python"])
def test_ctrl_c_in_a_loop_of_single_calls(make, patience, monkeypatch):
    monkeypatch.setattr(loading, "PATIENCE_SECONDS", patience)
    us, vs = (ends.tolist() for ends in pairs("random", 300, 300))
    make(2).union(0, 1)

    def loop(ds):
        signal.setitimer(signal.ITIMER_REAL, 0.0001)
        for u, v in cycle(zip(us, vs, strict=True)):
            getattr(ds, "toggle", ds.union)(u, v)

    before = signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        for _ in range(15):
            with pytest.raises(KeyboardInterrupt):
                loop(ds := make(300))
            assert ds.n_sets == len(ds.sets())
    finally:
        signal.signal(signal.SIGALRM, before)


def test_ctrl_c_while_a_summary_is_first_computed(monkeypatch):
    forest = LinkCutTree(50)
    forest.union_many(range(49), range(1, 50))
    forest.find(0)
    monkeypatch.setattr(forest._backend, "heat_for", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        forest.depth(0)
    assert [forest.depth(x) for x in forest] == list(range(49, -1, -1))


BATCH = """
import numpy as np, neuralds
ds = neuralds.NeuralDSU.load(elements=200_001)
print(ds.union_many(np.arange(200_000), np.arange(1, 200_001)).sum(), ds.n_sets)
"""


def start(cache):
    environment = {**os.environ, "NEURALDS_CACHE": str(cache)}
    return subprocess.Popen([sys.executable, "-c", BATCH], env=environment, stdout=subprocess.PIPE)


def test_processes_race_for_the_cache_and_then_reuse_it(tmp_path):
    for process in [start(tmp_path) for _ in range(3)]:
        assert process.communicate()[0].split() == [b"200000", b"1"]
    compiled = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")}
    assert compiled
    assert start(tmp_path).communicate()[0].split() == [b"200000", b"1"]
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")} == compiled
    for path in compiled:
        path.write_bytes(b"damaged")
    assert start(tmp_path).communicate()[0].split() == [b"200000", b"1"]


def test_numba_can_be_switched_off(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert start(tmp_path).communicate()[0].split() == [b"200000", b"1"]


def test_the_cache_is_optional(tmp_path):
    (tmp_path / "file").touch()  # nobody can make a folder below it, not even root
    assert start(tmp_path / "file" / "cache").communicate()[0].split() == [b"200000", b"1"]
