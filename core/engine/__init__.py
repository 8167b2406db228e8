"""Runs methods over rows, in the caller's process or in a worker."""
