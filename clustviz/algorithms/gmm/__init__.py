"""Gaussian mixtures. Read `algorithm.py` first."""
