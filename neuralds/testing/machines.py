"""Hypothesis state machines that hold a structure against the classical one."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, ClassVar, cast

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from classical import DSU, DisjointSets, DynamicForest, LinkCutTree
from classical.link_cut.folds import Combine
from neuralds import NeuralLinkCutTree
from neuralds.testing.comparison import Comparison

# A pick is reduced modulo the number of choices, so it stays valid while a sequence shrinks.
PICK = st.integers(0, 63)
_PICKS = st.lists(st.tuples(PICK, PICK), max_size=6)
VALUES = st.integers(-4, 4) | st.integers(-64, 64).map(lambda i: i / 4)  # sums stay exact
# The first tree's shape, and whether all elements are present, as the deepest trees need. They are
# one draw, so that shrinking can drop the shape and keep the elements.
_STARTS = (
    *[(None, False), (None, True)] * 4,
    *[("balanced", False), ("chain", False)],
    *[("balanced", True), ("chain", True)] * 3,
)
_ON_REQUEST = {
    *("path_add", "subtree_sum", "subtree_size", "size"),
    *("link_many", "set_value_many", "lca_many", "path_sum_many", "path_max_many"),
}
_NUMERIC = {
    *("path_add", "subtree_sum", "path_sum", "path_min", "path_max"),
    *("path_sum_many", "path_max_many"),
}


def disjoint_sets_machine(
    factory: Callable[[], DisjointSets], *, max_elements: int = 12, invalid_calls: bool = False
) -> type[RuleBasedStateMachine]:
    """A state machine that compares empty structures from `factory` with `DSU`.

    Assign its `TestCase` to a name in a test module, or pass it to `run_state_machine_as_test`.
    Beyond the protocol, it makes whichever of `DSU`'s calls the structure offers. A failure is an
    `AssertionError` whose message ends in a script that repeats it.

    With `invalid_calls`, unknown elements must raise `KeyError` and broken preconditions
    `ValueError`, and both must leave the structure as it was.
    """
    return configured(_SetsMachine, factory, max_elements, invalid_calls)


def forest_machine(
    factory: Callable[[], DynamicForest],
    *,
    max_elements: int = 12,
    invalid_calls: bool = False,
    all_calls: bool = False,
    combine: Combine | None = None,
) -> type[RuleBasedStateMachine]:
    """As `disjoint_sets_machine`, but against `LinkCutTree`, so roots and parents must match.

    `path_add`, the subtree calls, `size` and their batches are made on a class of your own only
    with `all_calls`, since it may mean something else by those names. If the forests from
    `factory` have a `combine` of strings, pass it here too, and `path_fold` is checked.
    """
    options = {"all_calls": all_calls, "combine": staticmethod(combine) if combine else None}
    return configured(_ForestMachine, factory, max_elements, invalid_calls, **options)


def configured(
    base: type[RuleBasedStateMachine],
    factory: Callable[[], object],
    max_elements: int,
    invalid: bool,
    **more: object,
) -> type[RuleBasedStateMachine]:
    if not callable(factory):
        raise TypeError(f"factory must make an empty structure, as a class does; got {factory!r}")
    if not 2 <= max_elements <= 64:
        raise ValueError(f"max_elements must be from 2 to 64, not {max_elements}")
    options = {"factory": staticmethod(factory), "max_elements": max_elements, "invalid": invalid}
    machine: Any = type(base.__name__.lstrip("_"), (base,), options | more)
    # One fault shows in many calls, and one script is enough.
    machine.TestCase.settings = settings(machine.TestCase.settings, report_multiple_bugs=False)
    return cast(type[RuleBasedStateMachine], machine)


def _deep_unions(shape: str, n: int) -> list[tuple[int, int]]:
    """Unions that make a deep tree: a chain, or against union by size, merges of equal sets."""
    if shape == "chain":
        return list(pairwise(range(n)))
    strides = [2**k for k in range(n.bit_length())]
    return [(i, i + stride) for stride in strides for i in range(0, n - stride, 2 * stride)]


def _offered(*names: str) -> Callable[[Any], Any]:
    return precondition(lambda machine: all(map(machine.pair.offers, names)))


class _SetsMachine(RuleBasedStateMachine):
    factory: ClassVar[Callable[[], object]]
    max_elements: ClassVar[int]
    invalid: ClassVar[bool]

    def __init__(self) -> None:
        super().__init__()
        self.pair = self.new_pair()
        self.twin = self.pair.twin

    def new_pair(self) -> Comparison:
        return Comparison(type(self).factory, DSU())

    def element(self, pick: int) -> int:
        return pick % len(self.twin)

    def batch(self, picks: list[tuple[int, int]]) -> tuple[list[int], list[int]]:
        return [self.element(u) for u, _ in picks], [self.element(v) for _, v in picks]

    @initialize(pick=PICK, kind=st.sampled_from(_STARTS), order=PICK)
    def start(self, pick: int, kind: tuple[str | None, bool], order: int) -> None:
        """Random unions make shallow trees, so some runs begin with a deep one."""
        shape, is_full = kind
        n = self.max_elements if is_full else 2 + pick % (self.max_elements - 1)
        self.pair.add_range(n)
        if shape is None:
            return
        # Which order makes the tree deepest depends on how the structure breaks ties.
        mirrored, swapped, last_first = order & 1, order & 2, order & 4
        for pair in _deep_unions(shape, n):
            u, v = (n - 1 - x if mirrored else x for x in pair)
            self.union(*((v, u) if swapped else (u, v)))
        for element in sorted(range(n), reverse=bool(last_first)):
            self.find(element)

    @rule(pick=PICK, new=st.booleans())
    def add(self, pick: int, new: bool) -> None:
        grows = new and len(self.twin) < self.max_elements
        self.pair.call("add", len(self.twin) if grows else self.element(pick), answers=False)

    @rule(u=PICK, v=PICK)
    def union(self, u: int, v: int) -> None:
        self.pair.call("union", self.element(u), self.element(v))

    @rule(u=PICK, v=PICK)
    def connected(self, u: int, v: int) -> None:
        self.pair.call("connected", self.element(u), self.element(v))

    @rule(u=PICK)
    def find(self, u: int) -> None:
        self.pair.call("find", self.element(u))

    @rule(picks=_PICKS)
    def grow_then_find_all(self, picks: list[tuple[int, int]]) -> None:
        """Faults hide in deep trees, which single calls seldom build and then look at."""
        for u, v in picks:
            self.union(u, v)
        for element in self.twin:
            self.find(element)

    @rule(name=st.sampled_from(["union_many", "connected_many", "find_many"]), picks=_PICKS)
    def many(self, name: str, picks: list[tuple[int, int]]) -> None:
        if self.pair.offers(name):
            self.pair.call(name, *self.batch(picks)[: 1 if name == "find_many" else 2])

    @rule(name=st.sampled_from(["n_sets", "sets", "size", "members"]), u=PICK)
    def describe(self, name: str, u: int) -> None:
        if not self.pair.offers(name):
            return
        if name == "n_sets":
            self.pair.read(name)
        else:
            self.pair.call(name, *([] if name == "sets" else [self.element(u)]))

    @precondition(lambda self: self.invalid)
    @rule(name=st.sampled_from(["find", "union", "connected", "union_many"]), u=PICK, v=PICK)
    def unknown_element(self, name: str, u: int, v: int) -> None:
        known, unknown = self.element(u), (len(self.twin), -1, "stranger")[v % 3]
        if name == "find":
            self.pair.call(name, unknown)
        elif name != "union_many":
            self.pair.call(name, *((known, unknown) if v % 2 else (unknown, known)))
        elif self.pair.offers(name):
            self.pair.call(name, [known, known], [self.element(v), unknown])


class _ForestMachine(_SetsMachine):
    all_calls: ClassVar[bool]
    combine: ClassVar[Combine | None]

    def new_pair(self) -> Comparison:
        combine = type(self).combine
        pair = Comparison(type(self).factory, LinkCutTree(combine=combine))
        if not self.all_calls and type(pair.structure) not in (LinkCutTree, NeuralLinkCutTree):
            pair.skipped |= _ON_REQUEST
        pair.skipped |= _NUMERIC if combine else {"path_fold"}
        return pair

    def as_value(self, number: float) -> object:
        """With a `combine`, a letter or None."""
        return [None, *"abcdefg"][int(4 * number) % 8] if type(self).combine else number

    def choose(self, pick: int, fits: Callable[[int], bool]) -> int | None:
        choices = [x for x in self.twin if fits(x)]
        return choices[pick % len(choices)] if choices else None

    def path_ends(self, u: int, v: int) -> tuple[int, int | None]:
        first = self.element(u)
        return first, self.choose(v, lambda x: self.invalid or self.twin.connected(first, x))

    @rule(u=PICK, v=PICK)
    def link(self, u: int, v: int) -> None:
        root = self.twin.find(self.element(u))
        parent = self.choose(v, lambda x: self.twin.find(x) != root)
        if parent is not None:
            self.pair.call("link", root, parent, answers=False)

    @rule(u=PICK, form=st.integers(0, 2))
    def cut(self, u: int, form: int) -> None:
        child = self.choose(u, lambda x: self.twin.parent(x) is not None)
        if child is not None:
            parent = self.twin.parent(child)
            forms = (child,), (child, parent), (parent, child)
            self.pair.call("cut", *forms[form], answers=False)

    @rule(u=PICK)
    def evert(self, u: int) -> None:
        self.pair.call("evert", self.element(u), answers=False)

    @rule(u=PICK)
    def parent(self, u: int) -> None:
        self.pair.call("parent", self.element(u))

    @rule(u=PICK)
    def evert_then_read_all(self, u: int) -> None:
        self.evert(u)
        for element in self.twin:
            self.parent(element)

    @_offered("toggle")
    @rule(picks=_PICKS, together=st.booleans())
    def toggle(self, picks: list[tuple[int, int]], together: bool) -> None:
        picks = [(u, v) for u, v in picks if self.invalid or self.element(u) != self.element(v)]
        if together and self.pair.offers("toggle_many"):
            self.pair.call("toggle_many", *self.batch(picks))
        else:
            for u, v in picks:
                self.pair.call("toggle", self.element(u), self.element(v))

    @_offered("set_value")
    @rule(u=PICK, value=VALUES)
    def set_value(self, u: int, value: float) -> None:
        self.pair.call("set_value", self.element(u), self.as_value(value), answers=False)

    @_offered("set_value")
    @rule(values=st.lists(VALUES, max_size=8), start=PICK)
    def set_values(self, values: list[float], start: int) -> None:
        us = [self.element(start + i) for i in range(len(values))]
        if self.pair.offers("set_value_many"):
            self.pair.call("set_value_many", us, [*map(self.as_value, values)], answers=False)
        else:
            for u, value in zip(us, values, strict=True):
                self.set_value(u, value)

    @_offered("path_add")
    @rule(u=PICK, v=PICK, amount=VALUES)
    def add_along_path(self, u: int, v: int, amount: float) -> None:
        self.pair.call("path_add", *self.path_ends(u, v), amount, answers=False)

    @rule(first=PICK, step=st.sampled_from([1, -1]), amount=VALUES)
    def build_a_path_then_ask(self, first: int, step: int, amount: float) -> None:
        """Faults hide on paths of three or more, whose values single calls seldom all set."""
        picks = [first + step * i for i in range(3)]
        for u, v in pairwise(picks):
            self.union(u, v)
        for pick in picks if self.pair.offers("set_value") else ():
            self.set_value(pick, amount + pick % 7 / 4)
        ends = self.element(picks[0]), self.element(picks[-1])
        if self.pair.offers("path_add"):
            self.pair.call("path_add", *ends, amount or 1, answers=False)
        self.ask_about(*ends)

    @_offered("link_many")
    @rule(picks=_PICKS)
    def link_many(self, picks: list[tuple[int, int]]) -> None:
        """Each root is hung under a tree that comes earlier, so there is no cycle."""
        roots = [x for x in self.twin if self.twin.parent(x) is None]
        links = {}
        for u, v in picks:
            earlier = roots[: u % len(roots)]
            parent = self.choose(v, lambda x: self.twin.find(x) in earlier)  # noqa: B023
            if parent is not None or self.invalid:
                links[roots[len(earlier)]] = roots[0] if parent is None else parent
        self.pair.call("link_many", [*links], [*links.values()], answers=False)

    @rule(name=st.sampled_from(["lca_many", "path_sum_many", "path_max_many"]), picks=_PICKS)
    def ask_about_paths(self, name: str, picks: list[tuple[int, int]]) -> None:
        if self.pair.offers(name):
            ends = [self.path_ends(u, v) for u, v in picks]
            self.pair.call(name, [u for u, _ in ends], [v for _, v in ends])

    @rule(u=PICK, v=PICK)
    def ask_about_path(self, u: int, v: int) -> None:
        self.ask_about(*self.path_ends(u, v))

    def ask_about(self, *ends: int | None) -> None:
        for name in filter(self.pair.offers, ["depth", "value", "subtree_size", "subtree_sum"]):
            self.pair.call(name, ends[0])
        for name in ("lca", "path", "path_sum", "path_min", "path_max", "path_fold"):
            if self.pair.offers(name):
                self.pair.call(name, *ends)

    @precondition(lambda self: self.invalid)
    @rule(form=st.integers(0, 2), u=PICK, v=PICK)
    def unchecked_change(self, form: int, u: int, v: int) -> None:
        u, v = self.element(u), self.element(v)
        name, *arguments = (("link", u, v), ("cut", u), ("cut", u, v))[form]
        self.pair.call(name, *arguments, answers=False)
