"""What can be audited: each kind of system, and the readers of its output."""
