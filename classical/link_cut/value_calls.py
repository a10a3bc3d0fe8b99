"""A forest's calls about values, paths and subtrees. calls.py adds those that change its edges."""

from collections.abc import Hashable, Iterable
from math import isinf
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from classical.core.core import Core
from classical.core.engine import Engine
from classical.core.operations import Operation
from classical.core.set_calls import SetCalls
from classical.ids.arrays import items_of
from classical.ids.elements import Elements
from classical.link_cut.folds import Combine, Plan
from classical.link_cut.operations import OPERATIONS, no_path
from classical.link_cut.summaries import NEEDS, Summaries
from classical.memory.column import Number
from classical.memory.number_range import ADDS_TO_FLOATS

if not cython.compiled:
    from classical.memory.values import as_number

SET_VALUE, VALUE, ACCESS = OPERATIONS["set_value"], OPERATIONS["value"], OPERATIONS["access"]
DEPTH, SIZE, LCA = OPERATIONS["depth"], OPERATIONS["size"], OPERATIONS["lca"]
SUBTREE_SIZE, SUBTREE_SUM = OPERATIONS["subtree_size"], OPERATIONS["subtree_sum"]
PATH, PATH_ADD, PATH_FOLD = OPERATIONS["path"], OPERATIONS["path_add"], OPERATIONS["path_fold"]
PATH_SUM, PATH_MIN = OPERATIONS["path_sum"], OPERATIONS["path_min"]
PATH_MAX = OPERATIONS["path_max"]

# By an operation's number
_NEEDS = bytes([NEEDS.get(name, 0) for name in OPERATIONS])
_NUMERIC = bytes([x.endswith(("sum", "add", "min", "max")) for x in OPERATIONS])
_BETWEEN_LOOKS = 256  # calls of a batch, before Ctrl-C and other threads get their turn


class ValueCalls(SetCalls):
    def __init__(self, elements: Elements, engine: Engine, combine: Combine | None = None) -> None:
        if combine is not None:
            if not callable(combine):
                raise TypeError(f"combine must be a function of two values, not {combine!r}")
            if not isinstance(engine.actions, Summaries):
                raise NotImplementedError(
                    f"{engine.description} never learned path_fold{engine.remedy}"
                )
            engine.actions.fold_with(combine)
        SetCalls.__init__(self, Core("lct", OPERATIONS, elements, engine))

    def set_value(self, u: Hashable, value: Any) -> None:
        """Give u an integer or a float other than NaN. Values start at 0.

        With `combine` it may be any object. They start as None, which is no value.
        """
        value = self._checked(value, u)
        self._set_value(self._core.node(u), value)

    def value(self, u: Hashable) -> Any:
        """The value of u. O(1) until the first `path_add`."""
        core, summaries = self._core, self._summaries()
        core.code(SET_VALUE)
        node = core.node(u)
        if summaries is None:
            return core.engine.keys.get(node)
        held = core.hold()
        try:
            if summaries.rows is not None and summaries.rows.pending:
                core.operate(VALUE, node, 0)
            return summaries.value(node)
        finally:
            core.release(held)

    def depth(self, u: Hashable) -> int:
        """The number of edges between u and its root."""
        depth: int = self._number(DEPTH, self._core.node(u), 0)
        return depth

    def size(self, u: Hashable) -> int:
        """The number of elements in u's tree."""
        size: int = self._number(SIZE, self._core.node(u), 0)
        return size

    def subtree_size(self, u: Hashable) -> int:
        """The number of elements below u under the present root, u included."""
        size: int = self._number(SUBTREE_SIZE, self._core.node(u), 0)
        return size

    def subtree_sum(self, u: Hashable) -> Number:
        """The sum of the values of u and of all the elements below it."""
        total: Number = self._number(SUBTREE_SUM, self._core.node(u), 0)
        return total

    def lca(self, u: Hashable, v: Hashable) -> Any:
        """The lowest common ancestor of u and v, which must be in one tree."""
        return self._element_on_path(LCA, u, v)

    def path_max(self, u: Hashable, v: Hashable) -> Any:
        """The element of largest value on the path, ends included; of equals, the last added."""
        return self._element_on_path(PATH_MAX, u, v)

    def path_min(self, u: Hashable, v: Hashable) -> Any:
        """The element of smallest value on the path, ends included; of equals, the first added."""
        return self._element_on_path(PATH_MIN, u, v)

    def path_sum(self, u: Hashable, v: Hashable) -> Number:
        """The sum of the values on the path, ends included."""
        total: Number | None = self._number(PATH_SUM, self._core.node(u), self._core.node(v))
        if total is None:
            raise no_path(u, v)
        return total

    def path_add(self, u: Hashable, v: Hashable, x: Number) -> None:
        """Add a finite x to every value on the path, ends included."""
        core, x = self._core, as_number(x, "the addition to the path", (u, v))
        if isinstance(x, float) and (isinf(x) or abs(x) > ADDS_TO_FLOATS):
            raise ValueError(f"path_add takes floats up to 2**990 in size, not {x}")
        a, b = core.node(u), core.node(v)
        held = core.hold()
        try:
            self._ready(PATH_ADD).set_aside(x)
            found = core.operate(PATH_ADD, a, b)
        finally:
            core.release(held)
        if not found:
            raise no_path(u, v)

    def path(self, u: Hashable, v: Hashable) -> list[Any]:
        """The elements from u to v, ends included. O(their number) beside one `lca`."""
        core = self._core
        a, b = core.node(u), core.node(v)
        nodes: list[int] = []
        afterwards: list[int] = []
        held = core.hold()
        try:
            summaries = self._ready(PATH)
            summaries.visited = nodes
            found = core.operate(PATH, a, b)
            summaries.visited = afterwards
        finally:
            core.release(held)
        if not found:
            raise no_path(u, v)
        return [core.elements.element(node) for node in nodes]

    def path_fold(self, u: Hashable, v: Hashable) -> Any:
        """`combine` of the values from u to v, ends included; None if none of them has one."""
        core, plan = self._core, Plan()
        a, b = core.node(u), core.node(v)
        held = core.hold()
        try:
            summaries = self._ready(PATH_FOLD)
            if summaries.folds is None:
                raise ValueError("path_fold needs a forest that was made with combine=")
            found = core.operate(PATH_FOLD, a, b)
            if found and not summaries.plan_fold(plan):
                core.engine.busy = True
                raise core.engine.refusal()
        finally:
            core.release(held)
        if not found:
            raise no_path(u, v)
        return summaries.folds.carry_out(plan)

    def set_value_many(self, us: Iterable[Any], values: Iterable[Any]) -> None:
        """`set_value` of each element, in order, after checking them all."""
        core, summaries = self._core, self._summaries()
        core.code(SET_VALUE)
        nodes = (core.elements.indices(us) + 1).tolist()
        listed = items_of(values) if getattr(values, "ndim", 1) == 1 else list(values)
        if len(nodes) != len(listed):
            raise ValueError(f"us has {len(nodes)} elements, but values has {len(listed)}")
        for i in range(len(nodes)):
            listed[i] = self._checked(listed[i], core.elements.element(nodes[i]))
        if summaries is not None and summaries.folds is None:
            summaries.check_all(listed)
        for i in range(len(nodes)):
            self._look_up_from_batch(i)
            self._set_value(nodes[i], listed[i])

    def lca_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[Any]:
        """`lca` of each pair, in order."""
        return self._elements_on_paths(LCA, us, vs)

    def path_max_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[Any]:
        """`path_max` of each pair, in order."""
        return self._elements_on_paths(PATH_MAX, us, vs)

    def path_sum_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[Any]:
        """`path_sum` of each pair, in order: an array of objects where 64 bits would not do."""
        sums = self._on_paths(PATH_SUM, us, vs)
        kinds = set(map(type, sums))
        if kinds <= {int} and min(sums, default=0) >= -(2**63) and max(sums, default=0) < 2**63:
            return np.array(sums, dtype=np.int64)
        return np.array(sums, dtype=np.float64 if kinds == {float} else object)

    def _elements_on_paths(self, operation: Operation, us: Any, vs: Any) -> NDArray[Any]:
        nodes = np.array(self._on_paths(operation, us, vs), dtype=np.int64)
        return self._core.elements.elements(nodes - 1)

    def _on_paths(self, operation: Operation, us: Any, vs: Any) -> list[Any]:
        core = self._core
        self._check(operation)
        firsts, seconds = core.pairs(us, vs)
        starts, ends, answers = (firsts + 1).tolist(), (seconds + 1).tolist(), []
        for i in range(len(starts)):
            self._look_up_from_batch(i)
            if operation is PATH_SUM:
                answer = self._number(operation, starts[i], ends[i])
            else:
                answer = self._node_on_path(operation, starts[i], ends[i]) or None
            if answer is None:
                u, v = core.elements.element(starts[i]), core.elements.element(ends[i])
                raise ValueError(f"pair {i}: {no_path(u, v)}")
            answers.append(answer)
        return answers

    def _look_up_from_batch(self, done: int) -> None:
        if self._core.guarded or not done % _BETWEEN_LOOKS:
            self._core.engine.guard.let_ctrl_c_in()

    def _summaries(self) -> Any:
        """None for a model without the actions. Its values, if it has any, are its keys."""
        actions = self._core.engine.actions
        return actions if isinstance(actions, Summaries) else None

    def _check(self, operation: Operation) -> None:
        summaries = self._summaries()
        self._core.code(operation)
        if summaries is None:
            if operation is not LCA and operation is not PATH_MAX and operation is not PATH_MIN:
                raise self._core.unlearned(operation.name)
        elif summaries.folds is not None and _NUMERIC[operation.number]:
            raise ValueError(f"{operation.name} is for numbers, and this forest has a combine")

    def _ready(self, operation: Operation) -> Any:
        """Return the summaries, after building any missing ones that this operation needs."""
        self._check(operation)
        summaries = self._summaries()
        if summaries is not None:
            summaries.keep(_NEEDS[operation.number])
        elif self._core.engine.values is not None:
            self._core.engine.values.narrow_in_time()
        return summaries

    def _checked(self, value: Any, u: Hashable) -> Any:
        summaries = self._summaries()
        if summaries is not None and summaries.folds is not None:
            return value
        return as_number(value, "the value of", u)

    def _set_value(self, node: int, value: Any) -> None:
        core, summaries = self._core, self._summaries()
        held = core.hold()
        try:
            if summaries is None:
                core.operate(SET_VALUE, node, 0)
                core.engine.values.set(node, value)
                core.note_key(node, value)
            elif summaries.folds is not None:
                core.operate(SET_VALUE, node, 0)
                summaries.folds.set(node, value)
            else:
                summaries.admit(value)
                core.operate(ACCESS if summaries.keeps_totals() else SET_VALUE, node, 0)
                summaries.store(node, value)
        finally:
            core.release(held)

    def _number(self, operation: Operation, a: int, b: int) -> Any:
        """Run a query that answers with a number. Return None if there is no path."""
        core = self._core
        held = core.hold()
        try:
            summaries = self._ready(operation)
            answer = core.operate(operation, a, b)
            return summaries.number(answer) if answer or not b else None
        finally:
            core.release(held)

    def _node_on_path(self, operation: Operation, a: int, b: int) -> int:
        core = self._core
        held = core.hold()
        try:
            self._ready(operation)
            return core.operate(operation, a, b)
        finally:
            core.release(held)

    def _element_on_path(self, operation: Operation, u: Hashable, v: Hashable) -> Any:
        node = self._node_on_path(operation, self._core.node(u), self._core.node(v))
        if not node:
            raise no_path(u, v)
        return self._core.elements.element(node)
