"""Take a correction out of its audit, and use it on new rows."""
