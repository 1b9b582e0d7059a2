"""HDBSCAN. Read `algorithm.py` first."""
