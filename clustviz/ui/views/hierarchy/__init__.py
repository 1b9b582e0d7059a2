"""Everything that the window shows for agglomerative and divisive clustering."""
