"""One call at a time on a structure and on its classical twin."""

from collections.abc import Callable, Sized
from typing import Any

import numpy as np

from classical import DSU, LinkCutTree
from neuralds.testing.script import Script


class Comparison:
    """Raises `AssertionError`, with a script, at the first answer that the twin contradicts."""

    def __init__(self, factory: Callable[[], object], twin: DSU | LinkCutTree) -> None:
        self.structure: Any = factory()
        if isinstance(self.structure, Sized) and (count := len(self.structure)):
            raise ValueError(f"factory must make an empty structure, not one of {count} elements")
        self.twin: Any = twin
        self.script = Script(factory, self.structure)
        self.skipped: set[str] = set()  # calls that are not made, even if both have them
        self._roots: dict[object, object] = {}  # answers of `find` since the sets last changed

    def offers(self, name: str) -> bool:
        """Whether the structure has this call. A list of the same name does not count."""
        if name in self.skipped or not (hasattr(self.structure, name) and hasattr(self.twin, name)):
            return False
        return callable(getattr(self.structure, name)) == callable(getattr(self.twin, name))

    def add_range(self, n: int) -> None:
        self.script.lines += [f"for x in range({n}):", "    ds.add(x)"]
        for x in range(n):
            self.twin.add(x)
            try:
                self.structure.add(x)
            except Exception as error:
                raise self._failure(f"ds.add({x})", error, "should succeed") from error

    def call(self, name: str, *arguments: object, answers: bool = True) -> None:
        """Both must answer alike, or raise alike. Without `answers`, the result is ignored."""
        text = f"ds.{name}({', '.join(map(repr, arguments))})"
        try:
            actual = getattr(self.structure, name)(*arguments)
        except Exception as error:
            # Only our models may decline a call; elsewhere that would let a stub pass.
            if isinstance(error, NotImplementedError) and hasattr(self.structure, "model_name"):
                return
            actual = error
        try:
            expected = getattr(self.twin, name)(*arguments)
        except (KeyError, ValueError) as refusal:
            self.script.expect_error(text, type(refusal))
            if not isinstance(actual, type(refusal)):
                raise self._failure(
                    text, actual, f"should raise {type(refusal).__name__}"
                ) from None
            return
        if name.startswith(("union", "link", "cut", "toggle", "evert")):
            self._roots.clear()
        if isinstance(actual, Exception) or not answers:
            self.script.lines.append(text)
            if isinstance(actual, Exception):
                raise self._failure(text, actual, "should succeed") from actual
        elif name == "find" and isinstance(self.twin, DSU):
            self._check_representative(text, arguments[0], actual)
        elif name == "find_many" and isinstance(self.twin, DSU):
            self._check_representatives(text, arguments[0], list(actual))
        elif name == "sets":
            self._compare(f"sorted(map(sorted, {text}))", _in_order(actual), _in_order(expected))
        elif name == "members":
            self._compare(f"sorted({text})", sorted(actual), sorted(expected))
        elif isinstance(expected, np.ndarray):
            self._compare(f"list({text})", list(actual), expected.tolist())
        else:
            self._compare(text, actual, expected)

    def read(self, name: str) -> None:
        self._compare(f"ds.{name}", getattr(self.structure, name), getattr(self.twin, name))

    def _compare(self, text: str, actual: object, expected: object) -> None:
        self.script.expect(text, expected)
        if not (bool(actual) is expected if isinstance(expected, bool) else actual == expected):
            raise self._failure(text, actual, f"should give {expected!r}")

    def _check_representative(self, text: str, element: object, actual: Any) -> None:
        """A union-find may pick any member, but the same one for the whole set."""
        members = [x for x in self.twin if self.twin.connected(x, element)]
        earlier = next((member for member in members if member in self._roots), None)
        if earlier is None:
            self.script.lines.append(f"assert (root{element} := {text}) in {members}")
            if actual not in members:
                raise self._failure(text, actual, f"should give one of {members}")
            self._roots[element] = actual
        else:
            self.script.lines.append(f"assert {text} == root{earlier}")
            if actual != self._roots[earlier]:
                expectation = f"should give {self._roots[earlier]!r}, as it did for {earlier}"
                raise self._failure(text, actual, expectation)

    def _check_representatives(self, text: str, elements: Any, actual: list[Any]) -> None:
        self.script.lines.append(f"roots = list({text})")
        self._compare("len(roots)", len(actual), len(elements))
        for position, (element, root) in enumerate(zip(elements, actual, strict=True)):
            self._check_representative(f"roots[{position}]", element, root)

    def _failure(self, text: str, actual: object, expectation: str) -> AssertionError:
        verb = "raised" if isinstance(actual, Exception) else "gave"
        return self.script.failure(f"{text} {expectation}, but {verb} {actual!r}")


def _in_order(sets: Any) -> list[list[int]]:
    return sorted(map(sorted, sets))
