"""The report and the stakeholder view."""
