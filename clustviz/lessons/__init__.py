"""Lessons: a few scenes in a row, each with a text."""
