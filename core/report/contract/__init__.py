"""What programs read: JSON keys and export columns. A released one never changes."""

from typing import Any

Json = dict[str, Any]
