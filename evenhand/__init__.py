"""Audit a text classifier for bias, and correct it at test time."""

from pathlib import Path

# Git on Windows checks out the links to `core`, `db` and `pages` as plain files.
if not Path(__file__).with_name("core").is_dir():
    __path__.append(str(Path(__file__).resolve().parents[1]))
