"""Parts of the Findings, Rewrites and Compare screens."""
