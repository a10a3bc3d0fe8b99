"""Floats as whole numbers, so that taking a term out of a sum leaves no rounding error.

A number is multiplied by 2 ** scale. The infinities are whole numbers far beyond any finite sum,
and so far apart that a sum tells how many there are of each.
"""

from collections.abc import Iterable
from math import inf, isinf, nan
from typing import Any

from classical.memory.numbers import ADDS_TO_FLOATS, EXACT_FLOAT_LIMIT, Number

_INFINITE_BITS = 1100
_APART_BITS = 40
_FLOAT_BITS = 1074  # every float is a whole multiple of 2 ** -1074


def infinite(scale: int) -> int:
    """The size from which a scaled number is an infinity, whatever has been added to it."""
    return 1 << _INFINITE_BITS + scale - 1


def scaled(number: Number, scale: int) -> Any:
    if not isinstance(number, float):
        return number << scale
    if isinf(number):
        one = 1 if number > 0 else -1 << _APART_BITS
        return one << _INFINITE_BITS + scale
    numerator, denominator = number.as_integer_ratio()
    return numerator << scale + 1 - denominator.bit_length()


def places(whole: Any, scale: int) -> Any:
    """The binary places that the number takes after the point."""
    return scale + 1 - (whole & -whole).bit_length() if whole else 0


def unscaled(whole: Any, scale: int, has_infinities: bool) -> Any:
    """Turn a scaled number back into the nearest float, or an int if a float would round it."""
    if has_infinities and (count := whole + infinite(scale) >> _INFINITE_BITS + scale):
        return inf if count > 0 else nan if count % (1 << _APART_BITS) else -inf
    if not scale:
        return whole
    nearest = _nearest_float(whole, scale)
    if EXACT_FLOAT_LIMIT <= abs(nearest) < ADDS_TO_FLOATS:
        integer = whole >> scale
        if integer << scale == whole and integer != nearest:
            return integer
    return nearest


def _nearest_float(whole: Any, scale: int) -> Any:
    try:
        return whole / (1 << scale)
    except OverflowError:
        return inf if whole > 0 else -inf


class ExactSum:
    """A sum of weights that is rounded only when it is read. It never changes."""

    def __init__(self, terms: Iterable[Number] = ()) -> None:
        # The infinities are apart, since an integer term may be of any size.
        self._finite = self._infinite = self._floats = 0
        for term in terms:
            self._add(term, 1)

    def exchanged(self, old: Number, new_term: Number) -> "ExactSum":
        """The sum with one term taken out, and another put in."""
        other = ExactSum.__new__(ExactSum)
        other._finite, other._infinite, other._floats = self._finite, self._infinite, self._floats
        other._add(old, -1)
        other._add(new_term, 1)
        return other

    @property
    def value(self) -> Any:
        """An int if every term is one, and otherwise the nearest float."""
        if self._infinite:
            return unscaled(self._infinite, 0, True)
        if self._floats:
            return _nearest_float(self._finite, _FLOAT_BITS)
        return self._finite >> _FLOAT_BITS

    def _add(self, term: Number, sign: int) -> None:
        is_float = isinstance(term, float)
        self._floats += sign * is_float
        if is_float and isinf(term):
            self._infinite += sign * scaled(term, 0)
        elif term:
            self._finite += scaled(sign * term, _FLOAT_BITS)
