"""A forest's operations and its actions. Their numbers are their places in these tables."""

from collections.abc import Hashable

from classical.core.operations import SET_ROWS, Row, table

FIELDS = ("parent", "left", "right", "flip")  # a node's words

# These work on pointers and on the order of keys, so any model may have them.
POINTER_ROWS = {
    **SET_ROWS,
    "link": Row(2, "node", (1, 0)),  # answers nil, or the argument that breaks the precondition
    "cut": Row(1, "bool", (0, -1)),
    "cut_edge": Row(2, "bool", (0, -1)),
    "evert": Row(1, "node"),
    "parent": Row(1, "node"),
    "toggle": Row(2, "bool", (1, -1)),
    "set_value": Row(1, "node"),  # splays the node, so that no summary of its path holds its value
    # From here on, those with two arguments answer nil where there is no path.
    "lca": Row(2, "node"),
    "path_min": Row(2, "node", action="find_lowest"),
    "path_max": Row(2, "node", action="find_highest"),
}
# These need the actions.
ACTION_ROWS = {
    "value": Row(1, "node"),  # splays the node, so that no addition is pending above it
    "access": Row(1, "node"),  # brings it to the top, so that no summary at all holds its value
    "depth": Row(1, "count", action="count"),
    "size": Row(1, "number", action="count_all"),
    "subtree_size": Row(1, "number", action="count_below"),
    "subtree_sum": Row(1, "number", action="add_up_below"),
    "path": Row(2, "node"),
    "path_add": Row(2, "node", action="add_along"),
    "path_sum": Row(2, "number", action="add_up"),
    "path_fold": Row(2, "node", action="mark"),
}
POINTER_OPERATIONS, OPERATIONS = table(POINTER_ROWS), table(POINTER_ROWS | ACTION_ROWS)

# Each action and its number of nodes, in the order that they run within a step. Saved models hold
# this table. A *path* is given by its top node, the splay subtree that leads from there to u, and
# the one that leads to v.
ACTIONS = {
    "hand_down_first": 3,  # the same as the next, for a step that needs it twice
    "hand_down": 3,  # a node's pending addition, to its two children
    "hang": 2,  # count a splay subtree, and all below it, as hanging on a node
    "unhang": 2,
    "refresh": 3,  # a node's summaries, from those of its two children
    "add_along": 3,  # a number, to a path's values
    "add_up": 3,  # a path's values
    "find_highest": 3,  # on a path
    "find_lowest": 3,
    "mark": 3,  # a path, to be folded
    "visit": 1,  # append a node to the answer
    "count": 1,  # the nodes of a splay subtree
    "count_all": 1,  # those and all below them
    "count_below": 1,  # a node and what hangs on it
    "add_up_below": 1,  # their values
}


def action_numbers(names: str) -> list[int]:
    return [list(ACTIONS).index(name) for name in names.split()]


def no_path(u: Hashable, v: Hashable) -> ValueError:
    return ValueError(f"there is no path from {u!r} to {v!r}: they are in different trees")
