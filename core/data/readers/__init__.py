"""File formats, each read into a table of text."""
