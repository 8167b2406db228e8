"""Shows progress in a terminal or a notebook."""

import sys


def is_shown(progress: bool | None) -> bool:
    """Unless the caller has chosen, a bar is drawn only where someone is watching."""
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return is_watched if progress is None else progress
