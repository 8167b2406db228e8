"""The model client, its retries, and the built-in model."""
