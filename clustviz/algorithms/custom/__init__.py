"""A user's own algorithm: a generator function that yields `Step`s. Read `loading.py` first."""
