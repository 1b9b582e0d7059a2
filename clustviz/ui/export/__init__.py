"""Pictures, animations and scripts that leave the window."""
