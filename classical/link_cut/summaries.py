"""What a forest knows of each splay subtree, to answer for a whole path at once."""

from typing import Any

from classical.runtime.block import Block
from classical.runtime.column import Column
from classical.runtime.values import Values


class Summaries:
    """The highest and lowest node, the size and the sum; each only once a query has needed it.

    They are right at every node but a splay tree's root, and nothing reads them there.
    """

    def __init__(self, values: Values) -> None:
        self._values = values
        self._highest: Any = None
        self._lowest: Any = None
        self._sizes: Any = None
        self._sums: Any = None
        self._terms: Any = None  # the column of values that the sums were made from
        self.total: Any = 0  # of the latest `add_up`

    def keep(self, query: str, rows: int) -> bool:
        """Keep what this query needs; True if that is new, and every node needs a `refresh`."""
        if query == "path_max" and self._highest is None:
            self._highest = Block(4, rows)
        elif query == "path_min" and self._lowest is None:
            self._lowest = Block(4, rows)
        elif query == "depth" and self._sizes is None:
            self._sizes = Block(4, rows)
        elif query == "path_sum" and self._sums is None:
            self._values.keep_sums()
            self._terms = self._values.column
            self._sums = Column(self._terms.kind, rows + 1)  # `add_up` uses the last row
        else:
            return False
        return True

    def reserve(self, rows: int) -> None:
        for block in (self._highest, self._lowest, self._sizes):
            if block is not None:
                block.reserve(rows)
        if self._sums is not None:
            self._sums.reserve(rows + 1)

    def follow_values(self) -> None:
        """Drop the sums if the values have been converted. The next query makes new ones."""
        if self._terms is not self._values.column:
            self._sums = self._terms = None

    def refresh(self, x: int, left: int, right: int) -> None:
        """Compute x's summaries from its children's."""
        if self._highest is not None:
            self._highest.words[x] = self.highest(x, left, right)
        if self._lowest is not None:
            self._lowest.words[x] = self.lowest(x, left, right)
        if self._sizes is not None:
            self._sizes.words[x] = self._sizes.words[left] + 1 + self._sizes.words[right]
        if self._sums is not None:
            self._sums.store_sum(x, left, self._terms, x, right)

    def highest(self, x: int, left: int, right: int) -> int:
        """The highest of x and the subtrees `left` and `right`."""
        highest = self._highest.words
        if left and self._values.below(x, highest[left]):
            x = highest[left]
        if right and self._values.below(x, highest[right]):
            x = highest[right]
        return x

    def lowest(self, x: int, left: int, right: int) -> int:
        lowest = self._lowest.words
        if left and self._values.below(lowest[left], x):
            x = lowest[left]
        if right and self._values.below(lowest[right], x):
            x = lowest[right]
        return x

    def size(self, x: int) -> int:
        size: int = self._sizes.words[x]
        return size

    def add_up(self, x: int, left: int, right: int) -> None:
        """Set `total` to x's value plus the sums of the subtrees `left` and `right`."""
        spare = self._sums.rows - 1
        self._sums.store_sum(spare, left, self._terms, x, right)
        self.total = self._sums.load(spare)
