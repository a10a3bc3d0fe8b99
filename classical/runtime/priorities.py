"""Link priorities: uniform in 0..1, and a function of the seed and the index alone."""

import operator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_BLOCK = 1 << 14  # bounds the temporary arrays


@dataclass(frozen=True, eq=False)
class Priorities:
    """`given` for the first elements, and seeded ones for the rest."""

    seed: int = 0
    given: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))

    @classmethod
    def checked(cls, seed: int, given: ArrayLike | None, n: int) -> "Priorities":
        if given is None:
            return cls(operator.index(seed))
        values = np.array(given, dtype=np.float64)
        if values.shape != (n,):
            raise ValueError(f"priorities needs one number for each of the {n} elements")
        if np.isnan(values).any():
            raise ValueError(f"priorities[{np.isnan(values).argmax()}] is NaN")
        return cls(operator.index(seed), values)

    def first(self, n: int) -> NDArray[np.float64]:
        out = np.empty(n)
        self.fill(out, 0)
        return out

    def fill(self, out: NDArray[np.float64], start: int) -> None:
        """Write the priorities of the indices from `start` on into `out`."""
        stream = _mix(np.array([self.seed % 2**64], dtype=np.uint64))
        for offset in range(0, len(out), _BLOCK):
            block = out[offset : offset + _BLOCK]
            counters = np.arange(len(block), dtype=np.uint64) + (start + offset + 1)
            block[:] = (_mix(counters * _GOLDEN_RATIO + stream) >> 11) * 2.0**-53
        given = self.given[start : start + len(out)]
        out[: len(given)] = given


def _mix(state: NDArray[Any]) -> NDArray[Any]:
    """The output function of SplitMix64."""
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB
    return np.asarray(state ^ (state >> 31))
