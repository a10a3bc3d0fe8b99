"""The minimum spanning forest of a stream of edges."""
