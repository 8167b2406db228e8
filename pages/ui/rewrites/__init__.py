"""Parts of the Rewrites screen."""
