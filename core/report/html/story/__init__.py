"""An audit as five short chapters for people who will not read a table. No symbols, no jargon."""
