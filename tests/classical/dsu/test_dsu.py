from random import Random

import numpy as np
import pytest

from classical import DSU, DisjointSets, RollbackDSU
from tests.naive import NaiveSets


@pytest.mark.parametrize("seed", range(5))
def test_against_a_naive_one(make_dsu, seed):
    random = Random(seed)
    priorities = [random.randrange(8) for _ in range(60)]  # with ties
    ds, naive = make_dsu(60, priorities=priorities), NaiveSets(priorities)
    for step in range(300):
        u, v = random.randrange(60), random.randrange(60)
        names = ["union", "connected", "find"] + ["size", "members"] * (step > 10 * seed)
        name = random.choice(names)
        arguments = (u, v) if name in ("union", "connected") else (u,)
        assert getattr(ds, name)(*arguments) == getattr(naive, name)(*arguments)
        if step % 50 == 0:
            us, vs = np.random.default_rng(step).integers(60, size=(2, 1 + step // 50))
            assert ds.union_many(us, vs).tolist() == list(map(naive.union, us, vs))
        assert ds.n_sets == len(set(naive.names))


def test_compression_is_full(make_dsu):
    ds = make_dsu(5, priorities=range(5))
    ds.union_many(range(4), range(1, 5))
    assert ds.pointers().tolist() == [1, 2, 3, 4, 4]
    assert ds.find(1) == 4
    assert ds.pointers().tolist() == [1, 4, 4, 4, 4]


def test_priorities_depend_on_seed_and_index_alone(make_dsu):
    def pointers(ds):
        for x in range(100):
            ds.add(x)
        ds.union_many(range(99), range(1, 100))
        return ds.pointers().tolist()

    assert (
        pointers(make_dsu(seed=3)) == pointers(make_dsu(40, seed=3)) == pointers(DSU(100, seed=3))
    )
    assert pointers(make_dsu(seed=3)) != pointers(make_dsu(seed=4))


@pytest.mark.parametrize("priorities", [[1, 2], [1, 2, 3, 4], [1, float("nan"), 2], [[1, 2, 3]]])
def test_bad_priorities(make_dsu, priorities):
    with pytest.raises(ValueError, match="priorities"):
        make_dsu(3, priorities=priorities)


def test_members_follow_later_elements(make_dsu):
    ds = make_dsu("ab")
    assert ds.size("a") == 1
    ds.add("c")
    ds.union("c", "a")
    assert (ds.size("a"), ds.members("c"), ds.members("b")) == (2, {"a", "c"}, {"b"})


def test_rollback_against_saved_copies():
    random, ds, naive = Random(0), RollbackDSU(30), NaiveSets(range(30))
    assert isinstance(ds, DisjointSets)
    saved = []
    for _ in range(1500):
        u, v, draw = random.randrange(30), random.randrange(30), random.random()
        if draw < 0.1 or not saved:
            saved.append((ds.snapshot(), naive.names, [ds.find(x) for x in ds]))
        elif draw < 0.2:
            del saved[random.randrange(len(saved)) + 1 :]
            snapshot, naive.names, roots = saved[-1]
            ds.rollback(snapshot)
            assert [ds.find(x) for x in ds] == roots
        else:
            assert ds.union(u, v) == naive.union(u, v)
        assert (ds.members(u), ds.size(v)) == (naive.members(u), naive.size(v))
        assert ds.connected(u, v) == naive.connected(u, v)
        assert ds.n_sets == len(ds.sets()) == len(set(naive.names))


def test_rollback_keeps_elements_and_refuses_void_snapshots():
    ds = RollbackDSU("ab")
    start = ds.snapshot()
    ds.add("c")
    ds.union("a", "c")
    undone = ds.snapshot()
    ds.rollback(start)
    ds.union("a", "c")
    for void in (undone, RollbackDSU().snapshot(), 0, None):
        with pytest.raises(ValueError, match="no snapshot"):
            ds.rollback(void)
    assert ds.sets() == [{"a", "c"}, {"b"}]
