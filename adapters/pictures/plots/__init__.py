"""Plots of measured results. The modules here need matplotlib, from the `plot` extra."""
