# Compiled so that no Python runs while OnlineMST replaces an edge.
