import math
import pickle
from random import Random

import numpy as np
import pytest

from classical import DynamicForest, LinkCutTree
from classical.core.structure import core_of
from classical.memory.numbers import FLOATS, INTEGERS, OBJECTS
from neuralds import NeuralLinkCutTree
from tests.naive import NaiveForest, outcome

UNARY = ["find", "parent", "evert", "cut"]
BINARY = ["link", "cut", "union", "union", "union", "toggle", "connected"]
PATHS = ["lca", "path", "path_sum", "path_min", "path_max"]


def exercise(forest, unary, binary, values=(), steps=1200, seed=0):
    random, naive = Random(seed), NaiveForest(forest)
    for step in range(steps):
        u, v = random.randrange(len(forest)), random.randrange(len(forest))
        calls = [(random.choice(unary), u), (random.choice(binary), u, v)]
        if naive.parent(u) is not None and step % 9 == 0:
            calls.append(("cut", *random.sample([u, naive.parent(u)], 2)))
        if values:
            calls.append(("set_value", v, random.choice(values[: 1 + step * len(values) // steps])))
        if step % 40 == 0:
            calls.append(("add", len(forest)))
        for call in calls:
            assert outcome(forest, *call) == outcome(naive, *call), call
    assert (forest.sets(), forest.n_sets) == (naive.sets(), len(naive.sets()))


def test_against_a_naive_one(make_forest):
    assert isinstance(make_forest(), DynamicForest)
    exercise(make_forest(8), UNARY, BINARY)


def test_path_max_against_a_naive_one(make_valued):
    values = [1, 2, -3, -math.inf, 0.5, math.inf, 2**53 + 1, 2**53, 10**30]
    exercise(make_valued(8), [*UNARY, "value"], BINARY + ["path_max"] * 6, values)


@pytest.mark.parametrize(
    "values",
    [[1, -2, 3, 0.25, -1.5], [1, 2**53 + 1, -(2**61), 2**62, 10**40], [*range(30), 10**40]],
    ids=["floats", "large", "rarely-large"],
)
def test_path_queries_against_a_naive_one(values):
    forest = LinkCutTree(8)
    forest.union(0, 1)
    for name in PATHS:
        getattr(forest, name)(0, 1)
    forest.depth(0)
    forest.cut(0, 1)
    exercise(forest, [*UNARY, "depth", "value"], BINARY + PATHS * 2, values)


@pytest.mark.parametrize("name", [*PATHS, "depth"])
def test_a_summary_can_start_on_a_grown_forest(name):
    random, forest, naive = Random(1), LinkCutTree(40), NaiveForest(range(40))
    for _ in range(150):
        u, v = random.sample(range(40), 2)
        assert forest.union(u, v) == naive.union(u, v)
        for each in (forest, naive):
            each.evert(v)
            each.set_value(u, v - 20)
    forest = pickle.loads(pickle.dumps(forest))
    for u in range(40):
        arguments = (u,) if name == "depth" else (u, 39 - u)
        assert outcome(forest, name, *arguments) == outcome(naive, name, *arguments)


def test_broken_preconditions_name_the_elements(make_forest):
    forest = make_forest("abc")
    forest.link("a", "b")
    refusals = [
        (lambda: forest.link("a", "c"), "link 'a' under 'c': 'a' is not a root"),
        (lambda: forest.link("b", "a"), "link 'b' under 'a': they are in one tree"),
        (lambda: forest.link("c", "c"), "one tree"),
        (lambda: forest.cut("b"), "'b' from its parent: it is a root"),
        (lambda: forest.cut("a", "c"), "no edge between 'a' and 'c'"),
        (lambda: forest.cut("a", "a"), "no edge"),
        (lambda: forest.toggle("a", "a"), "both are 'a'"),
        (lambda: forest.toggle_many("ac", "bc"), "pair 1 are 'c'"),
    ]
    for call, message in refusals:
        with pytest.raises(ValueError, match=message):
            call()
        assert ([forest.parent(x) for x in "abc"], forest.n_sets) == (["b", None, None], 2)


@pytest.mark.parametrize("value", [math.nan, np.float32("nan"), "1", None, 1j])
def test_bad_values(make_valued, value):
    forest = make_valued("a")
    forest.set_value("a", np.uint8(4))
    with pytest.raises(ValueError, match="the value of 'a'"):
        forest.set_value("a", value)
    assert forest.value("a") == 4


def test_integer_sums_stay_exact_beside_floats_and_as_the_forest_grows():
    forest = LinkCutTree(3)
    forest.set_value(2, 0.5)
    forest.union(0, 1)
    forest.set_value(0, 2**53)
    forest.set_value(1, 1)
    assert forest.path_sum(0, 1) == 2**53 + 1

    forest = LinkCutTree(1)
    forest.set_value(0, 2**58)
    for x in range(1, 70):
        forest.add(x)
        forest.set_value(x, 2**58)
        forest.link(x, x - 1)
        assert forest.path_sum(0, x) == (x + 1) * 2**58


def kind_of_values(forest):
    return core_of(forest).engine.actions.values.column.kind


def test_a_large_value_that_no_sum_can_overflow_with_costs_no_speed():
    forest = LinkCutTree(10**5)
    forest.path_sum(0, 0)
    forest.set_value(0, 10**14)
    assert (forest.path_sum(0, 0), kind_of_values(forest)) == (10**14, INTEGERS)


@pytest.mark.parametrize(("other", "kind"), [(2, INTEGERS), (2.5, FLOATS)])
def test_speed_comes_back_once_a_huge_value_is_overwritten(other, kind):
    forest = LinkCutTree(400)
    forest.link(0, 1)
    forest.set_value(1, other)
    forest.set_value(0, 10**30)
    assert (forest.path_sum(0, 1), kind_of_values(forest)) == (10**30 + other, OBJECTS)
    forest.set_value(0, 1)
    assert {forest.path_sum(0, 1) for _ in range(len(forest) // 4 + 1)} == {1 + other}
    assert kind_of_values(forest) == kind


def test_sums_follow_values_that_narrow_and_widen_in_one_call():
    forest, big = LinkCutTree(3), 2**70
    forest.link(1, 0)
    forest.link(2, 1)
    calls = [None, (0, big), (1, 1.0), None, None, (0, 0), (0, 0), (0, big), (0, big), (2, 0)]
    for call in [*calls, (0, 2**1030), (2, 0)]:
        forest.set_value(*call) if call else forest.path_sum(0, 2)
    assert forest.path_sum(0, 2) == 2**1030 + 1


def test_calls_that_a_model_never_learned():
    plain, valued = NeuralLinkCutTree.load("lct", 2), NeuralLinkCutTree.load("lct-max", 2)
    calls = [(plain, "set_value", 0, 1), (plain, "value", 0), (plain, "path_max", 0, 0)]
    calls += [(valued, "depth", 0), *((valued, name, 0, 0) for name in PATHS[:-1])]
    calls += [(valued, name, 0) for name in ("size", "subtree_size", "subtree_sum")]
    calls += [(valued, "path_add", 0, 0, 1), (valued, "path_fold", 0, 0)]
    calls += [(valued, "lca_many", [], []), (plain, "set_value_many", [], [])]
    with pytest.raises(NotImplementedError, match=r"never learned path_fold.*lct-full"):
        NeuralLinkCutTree.load("lct-max", combine=max)
    for forest, name, *arguments in calls:
        with pytest.raises(
            NotImplementedError, match=f"{forest.model_name} never learned.*lct-full"
        ):
            getattr(forest, name)(*arguments)


@pytest.mark.parametrize("overwritten", [0, 1])
def test_sums_work_again_once_the_cause_is_overwritten(overwritten):
    forest, values = LinkCutTree(1000), [2**1000, 0.5]
    forest.link(0, 1)
    forest.set_value_many([0, 1], values)
    with pytest.raises(ValueError, match="cannot mix"):
        forest.path_sum(0, 1)
    forest.set_value(overwritten, 1)
    assert forest.path_sum(0, 1) == forest.subtree_sum(1) == 1 + values[1 - overwritten]
    forest.set_value(1 - overwritten, values[overwritten])  # straight over the other kind
    assert forest.path_sum(0, 1) == 1 + values[overwritten]


def test_a_refused_float_leaves_the_integers_as_they_were(make_full):
    forest = make_full(2)
    forest.set_value(0, 5)
    with pytest.raises(ValueError, match="no path"):
        forest.path_add(0, 1, 0.5)
    assert type(forest.value(0)) is type(forest.path_sum(0, 0)) is int


def test_an_addition_that_cannot_be_summed_starts_no_sums():
    forest = LinkCutTree(2)
    forest.set_value(0, 2**1000)
    with pytest.raises(ValueError, match="cannot mix"):
        forest.path_add(0, 0, 0.5)
    forest.set_value(1, 0.5)
    assert forest.path_max(1, 1) == 1


def test_a_refusal_is_worded_after_the_call_has_ended():
    class Showy:
        def __repr__(self):
            return f"under {forest.parent(self)}"

    forest = LinkCutTree([a := Showy(), b := Showy()])
    for call, *arguments in [
        (forest.path_add, a, b, 1),
        (forest.path_sum_many, [a], [b]),
        (forest.link_many, [a], [a]),
    ]:
        with pytest.raises(ValueError, match="under None"):
            call(*arguments)


def test_the_default_model_knows_every_call():
    forest = NeuralLinkCutTree.load(elements=2)
    assert (forest.model_name, forest.subtree_size(0)) == ("lct-full", 1)


def test_sums_that_python_cannot_make_are_refused():
    forest = LinkCutTree(2)
    forest.link(0, 1)
    forest.set_value(0, 10**400)
    assert forest.path_sum(0, 1) == 10**400
    with pytest.raises(ValueError, match="cannot mix"):
        forest.set_value(1, 0.5)
    assert (forest.parent(0), forest.value(1)) == (1, 0)
