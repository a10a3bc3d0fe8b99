# Compiled so that no Python runs between the calls that change an edge.
