"""A running sum of weights that never rounds until it is read."""

import math
from collections.abc import Iterable

from classical.memory.column import Number

_FLOAT_BITS = 1074  # every float is a whole multiple of 2 ** -1074


class ExactSum:
    def __init__(self, terms: Iterable[Number] = ()) -> None:
        self._scaled = self._floats = 0
        self._infinities = {math.inf: 0, -math.inf: 0}
        for term in terms:
            self.add(term)

    def add(self, term: Number, times: int = 1) -> None:
        """`times` is -1 to take an earlier term out again."""
        if isinstance(term, float):
            self._floats += times
            if math.isinf(term):
                self._infinities[term] += times
                return
        numerator, denominator = term.as_integer_ratio()
        scaled = numerator << (_FLOAT_BITS + 1 - denominator.bit_length())
        # Not `times * scaled`: Python looks for Ctrl-C while it multiplies long integers.
        self._scaled += scaled if times > 0 else -scaled

    @property
    def value(self) -> Number:
        """An int if every term is one, and otherwise the nearest float."""
        if infinite := [infinity for infinity, count in self._infinities.items() if count]:
            return sum(infinite)
        if not self._floats:
            return self._scaled >> _FLOAT_BITS
        try:
            return self._scaled / (1 << _FLOAT_BITS)
        except OverflowError:
            return math.inf if self._scaled > 0 else -math.inf
