"""The search for the best correction: its plan, the race among candidates, and the verdict."""
