"""Bias and its uncertainty."""
