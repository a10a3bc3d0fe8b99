"""Node values, kept as a heap's keys in the narrowest array type that holds them exactly."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from classical.runtime.heap import Heap

Number = int | float

# An integer array spends its two extremes on the infinities.
_INT_MAX = 2**63 - 1
_INFINITIES = {_INT_MAX: math.inf, -_INT_MAX: -math.inf}
_FLOAT_EXACT = 2**53
_ADDS_TO_FLOATS = 2**990


def as_number(value: object, what: str, owner: object) -> Number:
    """`value` as a Python int or float; if it is neither, the message says what and whose."""
    if isinstance(value, float | np.floating):
        if math.isnan(value):
            raise ValueError(f"{what} {owner!r} is NaN")
        return float(value)
    if isinstance(value, Integral | np.bool_):
        return int(value)
    raise ValueError(f"{what} {owner!r} must be an integer or a float, not {value!r}")


class Values:
    """The array goes from int64 to float64 to Python objects as the values demand."""

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._summed = False  # then the type must hold a sum over all nodes too
        self._largest_integer = 0
        self._has_floats = False
        self._has_infinities = False

    def load(self, position: int) -> Number:
        """The number at a position of the key array."""
        keys = self._heap.keys
        number: Number = keys.item(position)
        if self._has_infinities and keys.dtype.kind == "i":
            return _INFINITIES.get(int(number), number)
        return number

    def get(self, node: int) -> Number:
        return self.load(node * self._heap.key_width) if self._heap.key_width else 0

    def set(self, node: int, value: Number) -> bool:
        """Store a value; True if the key array was replaced."""
        if self._summed and (type(value) is not int or abs(value) > _ADDS_TO_FLOATS):
            self._check_summable(value)
        replaced = False
        stored = value
        if isinstance(value, int):
            if abs(value) > self._largest_integer:
                self._largest_integer = abs(value)
                replaced = self.fit()
        elif math.isinf(value):
            if not self._has_infinities:
                self._has_infinities = True
                replaced = self.fit()
            if self._heap.keys.dtype.kind == "i":
                stored = _INT_MAX if value > 0 else -_INT_MAX
        elif not self._has_floats:
            self._has_floats = True
            replaced = self.fit()
        self._heap.keys[node * self._heap.key_width] = stored
        return replaced

    def keep_sums(self) -> None:
        self._check_summable(0)
        self._summed = True
        self.fit()

    def _check_summable(self, value: Number) -> None:
        """Python raises when it adds a float to a huge integer, which would break a rotation."""
        is_float = isinstance(value, float)
        largest = max(self._largest_integer, 0 if is_float else abs(value))
        if largest > _ADDS_TO_FLOATS and (is_float or self._has_floats or self._has_infinities):
            raise ValueError("sums cannot mix floats with integers above 2**990")

    def fit(self) -> bool:
        """Widen the key array if it has to be; True if it was."""
        keys = self._heap.keys
        reach = self._largest_integer * (self._heap.rows if self._summed else 1)
        dtype: Any
        if self._has_floats or (self._has_infinities and self._summed):
            dtype = np.float64 if reach <= _FLOAT_EXACT else object
        else:
            dtype = np.int64 if reach < _INT_MAX else object
        if keys.dtype == dtype:
            return False
        wider = keys.astype(dtype)
        if keys.dtype.kind == "i":
            for stored, infinity in _INFINITIES.items():
                wider[keys == stored] = infinity
        elif keys.dtype.kind == "f":
            # Integers that were kept as floats become integers again, for their sums to be exact.
            whole = (keys == np.trunc(keys)) & (np.abs(keys) <= _FLOAT_EXACT)
            wider[whole] = keys[whole].astype(np.int64).astype(object)
        self._heap.keys = wider
        return True
