"""Principal component analysis. Read `algorithm.py` first."""
