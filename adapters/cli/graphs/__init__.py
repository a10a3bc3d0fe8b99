"""The verbs that run on a graph file."""
