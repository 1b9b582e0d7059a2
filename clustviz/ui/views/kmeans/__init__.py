"""Everything that the window shows for K-means."""
