"""Spanning forests and components, on any structure that meets the protocols."""
