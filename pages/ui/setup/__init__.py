"""Parts of the Data, Causal graph and Run screens."""
