"""Everything that the window shows for PCA."""
