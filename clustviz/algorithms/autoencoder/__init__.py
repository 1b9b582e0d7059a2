"""The autoencoder. Read `algorithm.py` first."""
