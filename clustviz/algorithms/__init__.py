"""The algorithms, one package each. Read `contract.py`, then any package's `algorithm.py`."""
