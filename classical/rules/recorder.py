"""Tracing a structure that knows nothing of this library, from its pointers alone."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from classical.memory.keys import Priorities
from classical.trace.format import Operation, Trace


class Recorder:
    """Forwards calls to your own union-find or forest on 0..n-1, and keeps them in `trace`.

    `pointers()` gives each element's parent, in a list, an array or a dict. The element itself,
    None or a negative number means none. It is read around every call, which takes O(n).
    `priorities` are the link priorities that the structure uses, if any: the higher stays a root,
    and of equal ones the higher index.

    >>> class Mine:
    ...     parent = [0, 1, 2]
    ...     def union(self, u, v): self.parent[u] = v
    >>> mine = Mine()
    >>> recorder = Recorder(mine, pointers=lambda: mine.parent)
    >>> recorder.union(0, 2)
    >>> recorder.trace[0].changes, recorder.trace[0].answer
    (((0, 2),), True)
    """

    def __init__(
        self,
        structure: Any,
        *,
        pointers: Callable[[], Iterable[Any]],
        priorities: ArrayLike | None = None,
    ) -> None:
        if not callable(pointers):
            raise TypeError("pointers must be a function, such as lambda: mine.parent")
        self._structure, self._pointers = structure, pointers
        self._parents = parents = self._read()
        if isinstance(priorities, Mapping):
            priorities = _in_order(priorities, "priorities")
        self.trace = Trace(
            "lct" if hasattr(structure, "toggle") else "dsu",
            len(parents),
            fresh=_roots(parents) == len(parents),
            link_priorities=None
            if priorities is None
            else Priorities.checked(0, priorities, len(parents)),
        )

    def union(self, u: int, v: int) -> Any:
        """What the structure's `union` returns. The trace holds whether two trees became one."""
        return self._call("union", u, v)

    def find(self, u: int) -> Any:
        return self._call("find", u)

    def connected(self, u: int, v: int) -> Any:
        """Where the structure has no `connected`, its `find`s of u and of v are compared."""
        return self._call("connected", u, v)

    def toggle(self, u: int, v: int) -> Any:
        return self._call("toggle", u, v)

    def _call(self, name: str, *elements: int) -> Any:
        structure, before = self._structure, self._read()
        if before != [*self._parents, *range(len(self._parents), len(before))]:
            raise ValueError(
                "the structure's pointers have changed since the last recorded call, so the trace "
                "cannot go on: make every call through the recorder, and none that raises half way"
            )
        self._parents = before
        indices = tuple(map(self._index, elements))
        if name == "connected" and not hasattr(structure, name):
            result = structure.find(indices[0]) == structure.find(indices[1])
        else:
            result = getattr(structure, name)(*indices)
        after = self._read()
        if len(after) != len(before):
            raise ValueError(f"{name} changed the number of elements from {len(before)}")
        changes = tuple((x, parent) for x, parent in enumerate(after) if parent != before[x])
        if name == "union":
            answer: bool | int = _roots(after) < _roots(before)
        else:
            answer = self._member(result) if name == "find" else bool(result)
        self._parents, self.trace.n = after, len(after)
        self.trace.append(Operation(name, indices, answer, changes))
        return result

    def _read(self) -> list[int]:
        given = self._pointers()
        if isinstance(given, Mapping):
            given = _in_order(given, "the dict from pointers()")
        listed = list(given)
        parents = []
        for x, parent in enumerate(listed):
            if not (parent is None or (hasattr(parent, "__index__") and parent < len(listed))):
                raise ValueError(
                    f"pointers() gives element {x} the parent {parent!r}, which is not one of "
                    f"0..{len(listed) - 1}, None or a negative integer"
                )
            parents.append(x if parent is None or parent < 0 else operator.index(parent))
        return parents

    def _index(self, element: Any) -> int:
        if not self._parents:
            raise KeyError(f"{element!r}: pointers() gives no elements, so add 0..n-1 first")
        if not (hasattr(element, "__index__") and 0 <= element < len(self._parents)):
            raise KeyError(element)
        return operator.index(element)

    def _member(self, result: Any) -> int:
        try:
            return self._index(result)
        except KeyError:
            raise ValueError(f"find returned {result!r}, which is not an element") from None


def _in_order(by_element: Mapping[int, Any], what: str) -> list[Any]:
    if by_element.keys() != set(range(len(by_element))):
        raise ValueError(f"the keys of {what} must be 0..n-1")
    return [by_element[x] for x in range(len(by_element))]


def _roots(parents: list[int]) -> int:
    return sum(x == parent for x, parent in enumerate(parents))
