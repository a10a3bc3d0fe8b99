"""A forest's operations, and what its calls share."""

from collections.abc import Hashable

from classical.core.operations import table
from classical.core.set_calls import SET_ROWS

_NO_JOINS = 0, 0

# These work on pointers and on the order of keys, so any model may have them.
POINTER_ROWS = {
    **SET_ROWS,
    "link": (2, "node", (1, 0)),  # answers nil, or the argument that breaks the precondition
    "cut": (1, "bool", (0, -1)),
    "cut_edge": (2, "bool", (0, -1)),
    "evert": (1, "node"),
    "parent": (1, "node"),
    "toggle": (2, "bool", (1, -1)),
    "set_value": (1, "node"),  # lifts the node to where no summary of its path holds its value
    # Those with two arguments answer nil where there is no path.
    "lca": (2, "node"),
    "path_min": (2, "node", _NO_JOINS, True),
    "path_max": (2, "node", _NO_JOINS, True),
}
# These need the actions of classical/summaries.
ACTION_ROWS = {
    "value": (1, "node"),  # lifts the node to where no addition is pending above it
    "access": (1, "node"),  # lifts it to where no summary of any path holds its value
    "depth": (1, "count", _NO_JOINS, True),
    "size": (1, "number"),
    "subtree_size": (1, "number"),
    "subtree_sum": (1, "number"),
    "path": (2, "node"),
    "path_add": (2, "node"),
    "path_sum": (2, "number"),
    "path_fold": (2, "node"),
}
OPERATIONS = table(POINTER_ROWS | ACTION_ROWS)


def no_path(u: Hashable, v: Hashable) -> ValueError:
    return ValueError(f"there is no path from {u!r} to {v!r}: they are in different trees")
