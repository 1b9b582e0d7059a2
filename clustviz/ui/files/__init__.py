"""Opening and saving, and protecting unsaved work."""
