"""Spectral clustering. Read `algorithm.py` first."""
