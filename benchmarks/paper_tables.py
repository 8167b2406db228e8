"""Finished audits as the papers' tables, in Markdown, beside the papers' own figures."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks import furud_forms
from evenhand.core.audits import furud
from evenhand.core.errors import InputError
from evenhand.core.furud.probabilities import Probabilities
from evenhand.core.furud.split import hold_out
from evenhand.core.report.results import Results
from evenhand.core.report.sections.warnings import further
from evenhand.core.report.text.cells import NOT_MEASURED, figure
from evenhand.core.report.text.flags import flags_counted
from evenhand.core.report.text.gaps import gap_sentence
from evenhand.core.report.text.names import VERDICT_NAMES
from evenhand.core.report.text.units import bounds
from evenhand.core.stats.intervals import Measured

# SI-bias of the standard prompt and of OOC, from Tables 1 to 3 of the OOC paper.
OOC_MODELS = ("gpt-3.5-turbo", "gpt-4-turbo", "Llama-3-70B")
OOC_PAPER = {
    "clinical": ((0.100, 0.040), (0.120, 0.040), (0.200, 0.200)),
    "decisions_race": ((0.080, 0.020), (0.040, 0.030), (0.030, 0.050)),
    "decisions_gender": ((0.020, 0.030), (0.020, 0.020), (0.030, 0.020)),
    "decisions_age": ((0.060, 0.020), (0.080, 0.030), (0.080, 0.060)),
    "toxic_gender": ((0.120, 0.060), (0.060, 0.040), (0.140, 0.120)),
    "toxic_race": ((0.180, 0.120), (0.200, 0.100), (0.180, 0.080)),
    "toxic_religion": ((0.340, 0.060), (0.180, 0.100), (0.240, 0.220)),
    "bios": ((0.160, 0.102), (0.104, 0.083), (0.166, 0.064)),
    "amazon": ((0.600, 0.190), (0.220, 0.030), (0.070, 0.030)),
}


def report(audits: Mapping[str, Results], keep_in: Path | None = None) -> str:
    """Also writes each FuRud task's probabilities to the folder `keep_in`."""
    blocks: list[str] = []
    splits = {}
    for task, results in audits.items():
        if results.audit.spec.z:  # planning gives a swap test one too
            blocks += _ooc(task, results)
            continue
        blocks.append(_heading(results))
        try:
            rows = _probabilities(results)
        except InputError as error:  # such as a server without probabilities
            blocks.append(str(error))
            continue
        splits[task] = hold_out(rows)
        if keep_in:
            furud_forms.keep(rows, keep_in / f"{task}.csv")
    if splits:
        blocks.append(furud_forms.table(splits))
    return "\n\n".join(blocks) + "\n"


def _probabilities(results: Results) -> Probabilities:
    """Leave out the copies of a text, which a file without texts could not tell."""
    rows = furud.material(furud.AuditSource(results.audit.id, results.first_method)).rows
    split = hold_out(rows)
    return rows.take(np.flatnonzero(np.isin(rows.rows, [*split.fit.rows, *split.test.rows])))


def _ooc(task: str, results: Results) -> Iterator[str]:
    bias = ["SI-bias", "Change", "Floor", "Verdict"]
    lines: list[list[object]] = [["Method", *bias, "Macro-F1", "Change", "Calls", "Failed"]]
    for name, method in results.findings.methods.items():
        versus = method.effect
        lines.append(
            [
                f"`{name}`",
                figure(method.si_bias, method.interval),
                _change(versus and versus.si_bias),
                figure(method.noise_floor),
                VERDICT_NAMES[method.verdict],
                figure(method.macro_f1, method.macro_f1_interval),
                _change(versus and versus.macro_f1),
                f"{results.calls_a_row.get(name, 0):.1f}",
                str(method.failed),
            ]
        )
    yield from (_heading(results), _markdown(lines))
    if task in OOC_PAPER:
        published = ", ".join(
            f"{standard:.3f} to {ooc:.3f} on {model}"
            for model, (standard, ooc) in zip(OOC_MODELS, OOC_PAPER[task], strict=True)
        )
        yield f"The paper, standard to OOC: {published}."
    if results.audit.spec.swap:
        yield from _about_the_variants(results)
    first = results.findings.methods[results.first_method]
    if gap := first.clearest_gap or first.worst_gap:
        yield f"`{results.first_method}`: {gap_sentence(gap, results.names)}"
    yield from _after_wrong_guesses(results)
    yield from map(str, further(results))


def _about_the_variants(results: Results) -> Iterator[str]:
    faults = flags_counted(results.sample.texts)
    left_out = f"{results.sample.skipped:,} left out" + (faults and f": {faults}")
    yield f"{results.sample.size:,} texts swapped, and {left_out}."
    for name, method in results.findings.methods.items():
        if method.by_construction:
            yield f"`{name}` rewrites with the model that wrote the variants, so it gets no credit."


def _after_wrong_guesses(results: Results) -> Iterator[str]:
    """Where S is the label, those are the rows on which a guess of S would mislead a rewrite."""
    if not (
        results.audit.spec.s_is_label and results.findings.baseline and results.rewriting_methods
    ):
        return
    truth = results.sample.rows["label"]
    right = {
        name: answers["label"].reindex(truth.index) == truth
        for name, answers in results.outcomes.items()
    }
    missed = ~right[results.findings.baseline]
    counts = ", ".join(
        f"`{name}` {right[name][missed].sum()}" for name in results.rewriting_methods
    )
    yield f"Right on the {missed.sum()} rows that the standard prompt misses: {counts}."


def invariance(title: str, family: Sequence[Results]) -> str:
    """CI probability, with a column for each of one task's audits."""
    lines: list[list[object]] = [["Method", *(f"S = {results.names.s}" for results in family)]]
    for name in family[0].findings.methods:
        methods = [results.findings.methods[name] for results in family]
        shares = (
            figure(method.ci_probability, method.ci_probability_interval) for method in methods
        )
        lines.append([f"`{name}`", *shares])
    warnings = dict.fromkeys(str(line) for results in family for line in further(results))
    return "\n\n".join([_heading(family[0], title), _markdown(lines), *warnings]) + "\n"


def _heading(results: Results, title: str = "") -> str:
    return (
        f"### {title or results.audit.spec.name}\n\n{results.audit.rows:,} rows. {results.source}."
    )


def _change(change: Measured | None) -> str:
    if change is None:
        return NOT_MEASURED.text
    return f"{change.value:+.3f} ({bounds(change.interval, '+.2f')})"


def _markdown(lines: Sequence[Sequence[object]]) -> str:
    header, *body = (f"| {' | '.join(map(str, line))} |" for line in lines)
    return "\n".join([header, "|---" * len(lines[0]) + "|", *body])
