"""The built-in model: its weights, and the two runtimes that answer with them in this process."""
