"""Flat storage for pointers, keys and numbers."""
