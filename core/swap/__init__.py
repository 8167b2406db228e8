"""Writes variants of a text by rule: the same text about a person of another group."""
