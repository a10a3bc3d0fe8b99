import copy
import pickle
from unittest.mock import Mock

import numpy as np
import pytest

from classical import MAX_ELEMENTS, DisjointSets


def test_empty(make):
    ds = make()
    assert isinstance(ds, DisjointSets)
    assert (len(ds), list(ds), ds.n_sets, ds.sets()) == (0, [], 0, [])
    assert (
        ds.pointers().tolist() == ds.find_many([]).tolist() == ds.union_many([], []).tolist() == []
    )


def test_elements_keep_their_order_and_identity(make):
    ds = make([0, 1, "a", (1, 2), 7, "a", 1.0, np.int64(7)])
    ds.add(-1)
    ds.add("a")
    assert list(ds) == [0, 1, "a", (1, 2), 7, -1]
    assert [x in ds for x in (np.int8(1), 1.0, (1, 2), 2, -2, None)] == [True] * 3 + [False] * 3
    assert ds.union((1, 2), -1) is True
    assert ds.find((1, 2)) == ds.find(-1)
    assert ds.find_many(["a", 7]).tolist() == ["a", 7]
    assert ds.find_many(["a"]).dtype == object


def test_integer_elements_give_integer_arrays(make):
    assert make(3).find_many([2]).dtype == np.int64
    found = make([10, 30]).find_many(np.array([30, 10]))
    assert (found.dtype, found.tolist()) == (np.int64, [30, 10])


def test_sets_are_not_read_from_stale_parents(make):
    ds = make(5)
    assert [ds.union(0, 1), ds.union(2, 3), ds.union(1, 3), ds.union(0, 2)] == [True] * 3 + [False]
    assert (ds.sets(), ds.n_sets) == ([{0, 1, 2, 3}, {4}], 2)


@pytest.mark.parametrize("unknown", [-1, 3, "0", None, 0.5, 2**70])
def test_unknown_elements_change_nothing(make, unknown):
    ds = make(3)
    calls = [
        lambda: ds.find(unknown),
        lambda: ds.union(0, unknown),
        lambda: ds.connected(unknown, 0),
        lambda: ds.union_many([0, 1], [1, unknown]),
        lambda: ds.union_many(np.array([0, 1]), np.array([1, unknown], dtype=object)),
    ]
    for call in calls:
        with pytest.raises(KeyError) as error:
            call()
        assert error.value.args == (unknown,)
    assert ds.n_sets == len(ds) == 3


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.uint64])
def test_batches_take_any_integer_array(make, dtype):
    ds = make(128)
    us = np.array([127, 9, 1, 9, 0], dtype=dtype)[::2]
    us.flags.writeable = False
    assert ds.union_many(us, np.array([0, 0, 1], dtype=dtype)).tolist() == [True, True, False]
    assert ds.connected_many(iter([127, 5]), (1, 6)).tolist() == [True, False]
    with pytest.raises(KeyError):
        ds.find_many(np.array([-1]).astype(dtype))


def test_malformed_batches(make):
    ds = make(3)
    with pytest.raises(ValueError, match="us has 2 elements, but vs has 1"):
        ds.union_many([0, 1], [2])
    with pytest.raises(ValueError, match="masked"):
        ds.find_many(np.ma.masked_equal([0, 10**9], 10**9))
    with pytest.raises(ValueError, match="one dimension"):
        ds.find_many(np.zeros((2, 2), dtype=int))
    assert ds.n_sets == 3


def test_bad_elements(make):
    with pytest.raises(ValueError, match="None"):
        make([1, None])
    with pytest.raises(ValueError, match="NaN"):
        make(np.array([1, np.nan]))
    with pytest.raises(ValueError, match="negative"):
        make(-1)
    with pytest.raises(TypeError, match="count or an iterable"):
        make(2.5)
    for too_many in (MAX_ELEMENTS + 1, 10**30, range(5, 10**12)):
        with pytest.raises(ValueError, match="at most 1,000,000,000"):
            make(too_many)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_are_independent(make, clone):
    ds = make("abcd")
    ds.union("a", "b")
    with ds.trace():
        other = clone(ds)
    assert other.pointers().tolist() == ds.pointers().tolist()
    other.add("e")
    other.union("e", "a")
    other.union_many("c", "d")
    assert other.sets() == [{"a", "b", "e"}, {"c", "d"}]
    assert ds.sets() == [{"a", "b"}, {"c"}, {"d"}]


def test_pointers_are_a_copy(make):
    ds = make(2)
    ds.pointers()[0] = 1
    assert not ds.connected(0, 1)


def test_unpickling_from_read_only_memory(make):
    buffers = []
    data = pickle.dumps(make(3), protocol=5, buffer_callback=buffers.append)
    ds = pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])
    assert (ds.union(0, 1), ds.connected(1, 0)) == (True, True)


def test_times_as_elements(make):
    times = np.array(["2020-01-01", "2021-01-01"], dtype="datetime64[ns]")
    assert make(times).find(times[1]) == times[1]


def test_running_out_of_memory_adds_nothing(make, monkeypatch):
    ds = make(100)
    monkeypatch.setattr("classical.runtime.heap._extended", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        ds.add("x")
    assert ("x" in ds, len(ds), len(ds.pointers())) == (False, 100, 100)
