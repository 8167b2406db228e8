"""Audits as files: audit files, bundles, exports and the shipped examples."""
