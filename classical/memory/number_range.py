"""Tracking the size and precision of stored numbers, to pick a column that holds them exactly."""

from math import isinf

from classical.memory.column import (
    EXACT_FLOAT_LIMIT,
    FLOATS,
    INTEGER_LIMIT,
    INTEGERS,
    OBJECTS,
    Number,
)

ADDS_TO_FLOATS = 1 << 990


class NumberRange:
    """Bounds on all the numbers that were ever noted, even those that are overwritten since.

    With `summed`, the column must hold any sum of the numbers too. With `scaled`, floats are held
    as whole multiples of 2 ** -`scale`, so that their sums are exact.
    """

    def __init__(self, summed: bool = False, scaled: bool = False) -> None:
        self.summed, self.scaled = summed, scaled
        self.has_floats = self.has_infinities = False
        self.scale = 0
        self._largest = self._total = 0  # of the absolute values of the integers

    def note(self, value: Number) -> None:
        self._total += self._size(value)
        if not isinstance(value, float):
            self._largest = max(self._largest, abs(value))

    def note_addition(self, value: Number, count: int) -> None:
        """Note that `value` is added to as many as `count` of the numbers."""
        self._total += self._size(value) * count
        if not isinstance(value, float):
            self._largest += abs(value)

    def _size(self, value: Number) -> int:
        if not isinstance(value, float):
            return abs(value)
        if isinf(value):
            self.has_infinities = True
            return 0
        self.has_floats = True
        if not self.scaled:
            return 0
        self.note_places(value.as_integer_ratio()[1].bit_length())
        return int(abs(value)) + 1

    def note_places(self, places: int) -> None:
        """Note that some number needs this many binary places after the point."""
        # The scale doubles, since each change of it converts every number.
        while self.scale < places:
            self.scale, self.has_floats = max(2 * self.scale, 8), True

    def kind(self) -> int:
        """The narrowest kind of column that will do."""
        if self.scaled:
            fits = not self.has_infinities and self._total << self.scale <= INTEGER_LIMIT
            return INTEGERS if fits else OBJECTS
        bound = self._total if self.summed else self._largest
        if self.has_floats or (self.has_infinities and self.summed):
            return FLOATS if bound <= EXACT_FLOAT_LIMIT else OBJECTS
        return INTEGERS if bound <= INTEGER_LIMIT else OBJECTS

    def check_summable(self, value: Number) -> None:
        """Refuse a value now if summing it would overflow a float half way through a rotation."""
        is_float = isinstance(value, float)
        if is_float or self.has_floats or self.has_infinities:
            largest = self._largest if is_float else max(self._largest, abs(value))
            if largest > ADDS_TO_FLOATS:
                raise ValueError("sums cannot mix floats with integers above 2**990")
