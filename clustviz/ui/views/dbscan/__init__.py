"""Everything that the window shows for DBSCAN."""
