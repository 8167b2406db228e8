"""What follows the decision page in the stakeholder view: the finding, shown on single cases."""
