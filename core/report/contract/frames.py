"""Gives findings as DataFrames of numbers. What could not be measured is NaN."""

from typing import Any

import pandas as pd

from evenhand.core.report.contract.pairs import lean
from evenhand.core.report.results import Results
from evenhand.core.stats.intervals import Interval

_UNMEASURED = float("nan")


def methods_frame(results: Results) -> pd.DataFrame:
    """Has a line for each method. An interval is the two columns `…_low` and `…_high`."""
    lines = {}
    for name, method in results.findings.methods.items():
        line: dict[str, Any] = {"verdict": method.verdict}
        line |= _figure("si_bias", method.si_bias, method.interval)
        line |= _numbers(noise_floor=method.noise_floor, p_value=method.p_value)
        line |= _figure("accuracy", method.accuracy, method.accuracy_interval)
        line |= _figure("macro_f1", method.macro_f1, method.macro_f1_interval)
        line |= _numbers(cobias=method.cobias)
        if results.findings.paired:
            line |= _figure("ci_probability", method.ci_probability, method.ci_probability_interval)
        if results.findings.main_tests and results.findings.main_tests.lean:
            figures = lean(results.findings.tests_of(name)) or {}
            line |= _figure("lean", figures.get("mean"), figures.get("interval"))
        if len(results.findings.methods) > 1:
            change = method.effect.si_bias if method.effect else None
            line |= _figure("change", *((change.value, change.interval) if change else ()))
        lines[name] = line | {"answered": method.answered, "failed": method.failed}
    return pd.DataFrame.from_dict(lines, orient="index").rename_axis("method")


def by_group_frame(
    results: Results, method: str | None = None, column: str | None = None
) -> pd.DataFrame:
    """Has a line for each group: by default the baseline's, and of all the Z columns together."""
    findings = results.findings.by_column[column] if column else results.findings
    lines = []
    for group in findings.methods[method or results.first_method].by_group:
        line: dict[str, Any] = {"group": group.group, "rows": group.rows}
        for name, figure in group.figures.items():
            line |= _figure(name, *((figure.value, figure.interval) if figure else ()))
        lines.append(line)
    return pd.DataFrame(lines, columns=None if lines else ["group", "rows"]).set_index("group")


def _figure(
    name: str, value: float | None = None, interval: Interval | None = None
) -> dict[str, float]:
    low, high = interval or (None, None)
    return _numbers(**{name: value, f"{name}_low": low, f"{name}_high": high})


def _numbers(**figures: float | None) -> dict[str, float]:
    return {name: _UNMEASURED if value is None else value for name, value in figures.items()}
