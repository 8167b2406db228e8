"""The values that pass between layers."""

from evenhand.core.records.answers import (
    LOW_LABEL_MASS,
    LOW_MASS_WARNING,
    OUTCOME_COLUMNS,
    STEP_NAMES,
    Prediction,
    Step,
    outcome_table,
)
from evenhand.core.records.audits import Audit, Origin, Review, SavedRule, Status, WholeAudit
from evenhand.core.records.calls import Dialect, Message, Reply, Request, StoredCall, Token
from evenhand.core.records.rows import (
    ALL_ROWS,
    AS_WRITTEN,
    DATAFRAME,
    PLACEBO,
    SAMPLE_COLUMNS,
    TYPED_ROW,
    UNKNOWN,
    Case,
    Dataset,
    Sample,
    Table,
)

__all__ = [
    "ALL_ROWS",
    "AS_WRITTEN",
    "DATAFRAME",
    "LOW_LABEL_MASS",
    "LOW_MASS_WARNING",
    "OUTCOME_COLUMNS",
    "PLACEBO",
    "SAMPLE_COLUMNS",
    "STEP_NAMES",
    "TYPED_ROW",
    "UNKNOWN",
    "Audit",
    "Case",
    "Dataset",
    "Dialect",
    "Message",
    "Origin",
    "Prediction",
    "Reply",
    "Request",
    "Review",
    "Sample",
    "SavedRule",
    "Status",
    "Step",
    "StoredCall",
    "Table",
    "Token",
    "WholeAudit",
    "outcome_table",
]
