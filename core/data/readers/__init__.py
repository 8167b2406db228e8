"""Reads each file format into a table of text."""
