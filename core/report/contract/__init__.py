"""What programs read: JSON keys and export columns. A released one never changes."""
