"""Spanning forests and components, on any structure that meets the protocols."""

from classical.spanning.minimum_forest import SpanningForest, boruvka, kruskal

__all__ = ["SpanningForest", "boruvka", "kruskal"]
