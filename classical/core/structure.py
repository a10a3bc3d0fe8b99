"""The calls that every structure has, classical or learned."""

import copyreg
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager
from copy import deepcopy
from typing import Any, Self

from classical.core.core import Core
from classical.core.tracing import tracing
from classical.drawing.forest import draw_structure
from classical.ids.elements import Indices
from classical.trace import Trace


class Structure:
    """Elements in insertion order.

    The public classes are Python subclasses of the compiled ones, so that they can have
    attributes and weak references, and be patched.
    """

    def __init__(self, core: Core) -> None:
        self._core = core

    def __len__(self) -> int:
        return self._core.elements.count

    def __iter__(self) -> Iterator[Any]:
        return iter(self._core.elements)

    def __contains__(self, element: object) -> bool:
        return self._core.elements.lookup(element) > 0

    def add(self, x: Hashable) -> None:
        """Add x on its own; nothing happens if it is known. Amortised O(1)."""
        self._core.add(x)

    def __reduce__(self) -> tuple[Any, ...]:
        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    def __getstate__(self) -> dict[str, Any]:
        usual = object.__getstate__(self)
        slots = usual[1] if isinstance(usual, tuple) else {}  # a subclass's
        return {**vars(self), "_core": self._core, "_slots": slots}

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes = dict(state)
        self._core = attributes.pop("_core")
        for name, value in attributes.pop("_slots").items():
            setattr(self, name, value)
        vars(self).update(attributes)

    def __copy__(self) -> Self:
        # Two structures over one heap would corrupt each other's counts.
        return deepcopy(self)


class PointerStructure(Structure):
    """A structure whose pointers can be read, traced and drawn."""

    def pointers(self, slot: str | None = None) -> Indices:
        """Return the index of each element's stored parent, or its own index if it has none.

        The array is a copy. `slot` names another pointer to read, such as "left".
        """
        return self._core.pointers(slot)

    def trace(self, *, steps: bool = False) -> AbstractContextManager[Trace]:
        """Record the operations made inside the block; with `steps`, their steps too."""
        return tracing(self._core, steps)

    def _repr_svg_(self) -> str | None:
        """Jupyter's picture of a small forest; None makes it use the plain repr."""
        return draw_structure(self._core)


def core_of(structure: Structure) -> Core:
    """The library's own way into a structure. It is not public."""
    return structure._core
