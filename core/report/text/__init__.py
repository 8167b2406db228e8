"""Findings as sentences and tables of text."""
