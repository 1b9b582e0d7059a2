"""Exercises to do by hand, in as many variants as there are students."""
