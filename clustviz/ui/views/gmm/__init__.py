"""Everything that the window shows for a Gaussian mixture."""
