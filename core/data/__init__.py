"""Reads files, sorts their rows into groups, and draws samples."""
