"""Everything that the window shows for K-medoids."""
