"""Divisive clustering. Read `algorithm.py` first."""
