"""K-means. Read `algorithm.py` first."""
