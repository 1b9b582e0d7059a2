"""K-medoids. Read `algorithm.py` first."""
