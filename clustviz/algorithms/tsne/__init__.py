"""t-SNE. Read `algorithm.py` first."""
