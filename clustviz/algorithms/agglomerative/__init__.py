"""Agglomerative clustering. Read `algorithm.py` first."""
