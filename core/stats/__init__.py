"""Measures bias and its uncertainty."""
