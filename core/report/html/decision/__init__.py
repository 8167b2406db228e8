"""The one page on which the report and the stakeholder view open. No symbols, no jargon."""
