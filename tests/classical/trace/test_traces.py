import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from classical import DSU, LinkCutTree, Trace
from classical.machine.workloads import WORKLOADS, pairs
from classical.rules.recording import record

SAMPLES = Path(__file__).parents[2] / "samples"


def test_what_a_trace_holds(make_dsu):
    ds = make_dsu("abc", priorities=[1, 2, 3])
    with ds.trace() as trace:
        ds.union("a", "b")
        ds.union_many("b", "c")
        ds.find("a")
        ds.connected("a", "c")
    ds.find("b")
    assert [operation[:4] for operation in trace] == [
        ("union", (0, 1), True, ((0, 1),)),
        ("union", (1, 2), True, ((1, 2),)),
        ("find", (0,), 2, ((0, 2),)),
        ("connected", (0, 2), True, ()),
    ]
    assert (trace.structure, trace.n, trace.priorities.tolist()) == ("dsu", 3, [1, 2, 3])


@pytest.mark.parametrize("steps", [False, True])
def test_changes_replay_to_the_pointers_and_survive_a_file(make, steps, tmp_path):
    ds, pointers = make(10), np.arange(20)
    with ds.trace(steps=steps) as trace:
        for x in range(10, 20):
            ds.add(x)
        for u, v in zip(*pairs("random", 20, 60), strict=True):
            getattr(ds, "toggle", ds.union)(u, v)
            for index, parent in trace[-1].changes:
                assert pointers[index] != parent
                pointers[index] = parent
            assert (pointers == ds.pointers()).all()
    assert all(bool(operation.steps) == steps for operation in trace)
    trace.save(tmp_path / "trace")
    assert Trace.load(tmp_path / "trace") == trace


def test_every_engine_takes_the_classical_steps(make_forest):
    traces = []
    for forest in (LinkCutTree(12), make_forest(12)):
        with forest.trace(steps=True) as trace:
            forest.toggle_many(*pairs("random", 12, 40))
            forest.sets()
        traces.append(trace)
    assert traces[0] == traces[1]


def test_path_queries_are_traced_too():
    forest = LinkCutTree(3)
    with forest.trace(steps=True) as trace:
        forest.link(0, 1)
        forest.set_value(0, 5)
        assert (forest.path_sum(0, 1), forest.depth(0), forest.parent(1)) == (5, 1, None)
    assert [(operation.name, operation.answer) for operation in trace][-2:] == [
        ("depth", 1),
        ("parent", None),
    ]


def test_size_follows_the_changes_and_not_n(tmp_path):
    sizes = []
    for n in (100, 1_000_000):
        ds = DSU(n)
        with ds.trace() as trace:
            ds.union_many(*pairs("random", 100, 150))
        trace.save(tmp_path / "t.npz")
        sizes.append((tmp_path / "t.npz").stat().st_size)
    assert abs(sizes[1] - sizes[0]) < 20


def test_traces_do_not_nest():
    ds = DSU(2)
    with ds.trace(), pytest.raises(ValueError, match="already"), ds.trace():
        pass


@pytest.mark.parametrize("workload", WORKLOADS)
def test_workloads_are_seeded(workload):
    assert record("dsu", workload, 20, 30, seed=1) == record("dsu", workload, 20, 30, seed=1)
    us, vs = pairs(workload, 20, 30, 1)
    assert len(us) == 30
    assert (us != vs).all()
    assert (us != pairs(workload, 20, 30, 2)[0]).any()


@pytest.mark.parametrize(
    ("workload", "degree"), [("chain", 2), ("sorted", 2), ("star", 15), ("balanced", 4)]
)
def test_shaped_workloads_build_their_trees(workload, degree):
    us, vs = pairs(workload, 16, 15)
    assert DSU(16).union_many(us, vs).all()
    assert np.bincount(np.concatenate((us, vs))).max() == degree


def test_bad_files_are_named(tmp_path):
    whole = (SAMPLES / "trace-v1.npz").read_bytes()
    (tmp_path / "short.npz").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.npz").touch()
    np.savez(tmp_path / "foreign.npz", x=[1])
    np.savez(tmp_path / "pickled.npz", header=np.array([{}]))
    with np.load(SAMPLES / "trace-v1.npz") as arrays:
        np.savez(tmp_path / "unfit.npz", **{**arrays, "changes": arrays["changes"] + 99})
        header = json.dumps({**json.loads(arrays["header"].tobytes()), "version": 99}).encode()
        np.savez(tmp_path / "newer.npz", **{**arrays, "header": np.frombuffer(header, np.uint8)})
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match=path.name):
            Trace.load(path)
    with pytest.raises(FileNotFoundError, match="missing"):
        Trace.load(tmp_path / "missing.npz")


def test_format_version_1_opens_whole():
    trace = Trace.load(SAMPLES / "trace-v1.npz")
    assert (trace.structure, trace.n, trace.fresh) == ("dsu", 4, True)
    assert trace.priorities.tolist() == [1, 2, 3, pytest.approx(0.88322927)]
    assert [operation[:4] for operation in trace] == [
        ("union", (0, 1), True, ((0, 1),)),
        ("union", (1, 2), True, ((1, 2),)),
        ("find", (0,), 2, ((0, 2),)),
    ]
    assert [trace.declaration.phases[step.window.phase].name for step in trace[2].steps] == [
        "start", "climb", "climb", "compress", "compress", "found",
    ]  # fmt: skip


def test_format_version_2_opens_whole():
    trace = Trace.load(SAMPLES / "trace-v2.npz")
    assert [operation[:3] for operation in trace] == [("link", (0, 1), None), ("depth", (0,), 1)]
    ((action, *_),) = trace[1].steps[-1].edit.calls
    assert trace.declaration.actions[action] == ("count", 1)


def test_no_damage_escapes_as_another_error(tmp_path):
    whole, path = (SAMPLES / "trace-v1.npz").read_bytes(), tmp_path / "flipped.npz"
    original = Trace.load(SAMPLES / "trace-v1.npz")
    for position in range(0, len(whole), 3):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        with suppress(ValueError):
            assert Trace.load(path) == original


def test_a_true_answer_is_no_index(tmp_path):
    ds = DSU(1)
    with ds.trace() as trace:
        ds.connected(0, 0)
    trace.save(tmp_path / "t")
    assert Trace.load(tmp_path / "t")[0].answer is True
