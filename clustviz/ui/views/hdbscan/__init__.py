"""Everything that the window shows for HDBSCAN."""
