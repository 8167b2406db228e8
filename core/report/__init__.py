"""Findings as figures, sentences and files."""
