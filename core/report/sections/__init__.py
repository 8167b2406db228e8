"""The parts of a document. Each file holds one topic: its statements, tables and figures."""
