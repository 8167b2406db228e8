"""Shows progress in a terminal or a notebook."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(is_wanted: bool | None, steps: Any = None, **options: Any) -> "tqdm[Any]":
    """Unless the caller has chosen, a bar is drawn only where someone is watching."""
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    is_shown = is_watched if is_wanted is None else is_wanted
    return tqdm(steps, leave=False, disable=not is_shown, **options)
