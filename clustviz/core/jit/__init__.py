"""Compiling hot loops with numba, and keeping the machine code on disk."""
