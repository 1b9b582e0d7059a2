"""Distances worked out and drawn for a student."""
