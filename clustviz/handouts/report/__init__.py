"""The report of an analysis. `whole.py` puts it together."""
