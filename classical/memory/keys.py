"""The order of a structure's nodes. Algorithms see keys only by comparing them."""

from typing import Any


class Keys:
    """Here every key is 0. Nodes are ordered by key, and equal ones by insertion."""

    def __getitem__(self, node: int) -> Any:
        return self.get(node)

    def get(self, node: int) -> Any:
        return 0

    def below(self, a: int, b: int) -> bool:
        return a < b

    def reserve(self, rows: int) -> None:
        """Make room for the keys of this many nodes, nil included. These take none."""


class Seniority(Keys):
    """The earlier a node was added, the higher it ranks."""

    def get(self, node: int) -> Any:
        return -node

    def below(self, a: int, b: int) -> bool:
        return a > b


# The orders that need no memory, by the element that ranks highest
INDEX_ORDERS: dict[str, type[Keys]] = {"first": Seniority, "last": Keys}
