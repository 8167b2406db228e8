"""Parts of the FuRud screen."""
