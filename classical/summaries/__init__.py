"""A forest's values and what it knows of paths and subtrees: all of its arithmetic."""
