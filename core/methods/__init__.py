"""Corrections over any system. Each sees a text, the S that it may be told, and `ask`."""
