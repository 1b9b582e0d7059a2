"""What the window shows for a user's own algorithm."""
