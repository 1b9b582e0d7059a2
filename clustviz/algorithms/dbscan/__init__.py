"""DBSCAN. Read `algorithm.py` first."""
