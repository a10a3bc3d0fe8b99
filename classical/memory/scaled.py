"""Floats stored as whole numbers, so that subtracting a term from a sum leaves no rounding error.

A number is multiplied by 2 ** scale. The infinities are whole numbers far beyond any finite sum,
and so far apart that a sum tells how many there are of each.
"""

from math import inf, isinf, nan
from typing import Any

from classical.memory.column import EXACT_FLOAT_LIMIT, Number
from classical.memory.number_range import ADDS_TO_FLOATS, NumberRange

_INFINITE_BITS = 1100
_APART_BITS = 40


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


def rescaled(whole: Any, old: int, new_scale: int) -> Any:
    return whole << new_scale >> old


def unscaled(whole: Any, scale: int, bounds: NumberRange) -> Any:
    """Turn a scaled number back into the nearest float, or an int if a float would round it."""
    if bounds.has_infinities and (count := whole + infinite(scale) >> _INFINITE_BITS + scale):
        return inf if count > 0 else nan if count % (1 << _APART_BITS) else -inf
    if not scale:
        return whole
    try:
        nearest = whole / (1 << scale)
    except OverflowError:
        return inf if whole > 0 else -inf
    if EXACT_FLOAT_LIMIT <= abs(nearest) < ADDS_TO_FLOATS:
        integer = whole >> scale
        if integer << scale == whole and integer != nearest:
            return integer
    return nearest
