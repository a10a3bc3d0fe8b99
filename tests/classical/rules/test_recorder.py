from random import Random

import numpy as np
import pytest

from benchmarks.foreign import Compression, Halving, traced
from classical import DSU, LinkCutTree, Recorder, Trace


def recorder_of(mine, **options):
    return Recorder(mine, pointers=lambda: mine.parent, **options)


@pytest.mark.parametrize("make", [DSU, LinkCutTree])
def test_it_sees_from_outside_what_a_structure_records_itself(make):
    structure, random = make(12), Random(0)
    recorder = Recorder(structure, pointers=structure.pointers)
    names = ["union", "find", "connected"] + ["toggle"] * (make is LinkCutTree)
    with structure.trace() as own:
        for name in random.choices(names, k=200):
            getattr(recorder, name)(*random.sample(range(12), 1 + (name != "find")))
    assert list(recorder.trace) == list(own)
    assert recorder.trace.structure == own.structure


@pytest.mark.parametrize(
    "view",
    [
        lambda parent: [None if p == x else p for x, p in enumerate(parent)],
        lambda parent: np.array([-3 if p == x else p for x, p in enumerate(parent)]),
        lambda parent: dict(reversed(list(enumerate(parent)))),
        iter,
    ],
)
def test_every_way_to_say_a_root(view):
    mine = Halving(4)
    recorder = Recorder(mine, pointers=lambda: view(mine.parent))
    results = [recorder.union(0, 1), recorder.union(1, 2), recorder.union(np.int64(0), 2)]
    assert results == [None] * 3
    assert (recorder.find(0), recorder.connected(0, 3)) == (2, False)
    assert recorder.trace.fresh
    assert [(x.answer, x.changes) for x in recorder.trace] == [
        (True, ((0, 1),)),
        (True, ((1, 2),)),
        (False, ((0, 2),)),
        (2, ()),
        (False, ()),
    ]


def test_a_trace_saves_with_its_priorities(tmp_path):
    recorder = recorder_of(Compression(3), priorities={2: 2, 0: 0, 1: 1})
    recorder.union(0, 2)
    recorder.trace.save(tmp_path / "mine.npz")
    assert Trace.load(tmp_path / "mine.npz") == recorder.trace
    assert recorder.trace.priorities.tolist() == [0, 1, 2]
    assert traced(Halving, 5, 0).priorities is None


def test_elements_may_be_added_but_pointers_may_not_change_behind_it():
    mine = Halving(2)
    recorder = recorder_of(mine)
    mine.parent.append(2)
    recorder.union(0, 2)
    assert (recorder.trace.n, recorder.trace[0].answer) == (3, True)
    mine.union(0, 1)
    with pytest.raises(ValueError, match="through the recorder"):
        recorder.find(0)
    assert len(recorder.trace) == 1
    assert not recorder_of(mine).trace.fresh


@pytest.mark.parametrize("element", [3, -1, "a", 1.0, None])
def test_an_unknown_element_is_not_forwarded(element):
    mine = Halving(3)
    with pytest.raises(KeyError):
        recorder_of(mine).union(0, element)
    assert mine.parent == [0, 1, 2]


def test_bad_arguments():
    mine = Halving(3)
    with pytest.raises(TypeError, match=r"lambda: mine\.parent"):
        Recorder(mine, pointers=mine.parent)
    for parents in ([0, 2], [0, "a"], [0.0, 1.0]):
        with pytest.raises(ValueError, match=r"is not one of 0\.\.1"):
            Recorder(mine, pointers=parents.copy)
    with pytest.raises(ValueError, match="keys of the dict"):
        Recorder(mine, pointers=lambda: {"a": "a"})
    with pytest.raises(ValueError, match="one number for each of the 3"):
        recorder_of(mine, priorities=[1])
    with pytest.raises(KeyError, match=r"add 0\.\.n-1 first"):
        Recorder(mine, pointers=dict).union(0, 1)
    mine.find = lambda x: "root"
    with pytest.raises(ValueError, match="find returned 'root'"):
        recorder_of(mine).find(0)
