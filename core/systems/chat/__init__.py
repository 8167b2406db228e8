"""OpenAI-compatible chat servers: probing one, asking it, and reading and pricing its replies."""
