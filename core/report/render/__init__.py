"""Small renderers, each of which draws a `Document` for one place."""
