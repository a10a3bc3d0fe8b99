# Compiled so that no Python runs between the calls that replace an edge.
