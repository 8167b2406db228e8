"""Findings in plain words. All of it is plain text, which may quote the user's own values."""

from dataclasses import dataclass
from typing import Self

from evenhand.core.methods.registry import BASELINE, METHODS
from evenhand.core.records import ALL_ROWS
from evenhand.core.report.text.units import in_100, range_per_100, rate_decimals, rate_per_100
from evenhand.core.report.text.versions import TERMS
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.findings import Findings, MethodFindings, Population
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.intervals import ALPHA, Interval
from evenhand.core.stats.verdicts import Verdict

VERDICT_NAMES: dict[Verdict, str] = {
    "gap": "Gap found",
    "within_tolerance": "Within tolerance",
    "inconclusive": "Inconclusive",
    "not_measurable": "Not measurable",
}

POPULATION_NOTES: dict[Population, str] = {
    "all": "Accuracy, F1 and selection rates are measured on all of the rows.",
    "random": "Accuracy, F1 and selection rates are measured on a random sample of the rows.",
    "reweighted": "Accuracy, F1 and selection rates are reweighted from the sample to the file.",
}

GLOSSARY = {
    "SI-bias": "The largest difference between two groups in how often they get an answer, "
    "among rows of the same stratum. It is given in 100: 20 is 20 percentage points, and 0.2 in "
    "the JSON.",
    "Group": "Rows that share a value of the attribute under audit (Z), such as one gender.",
    "Stratum": "Rows that ought to be treated alike (S), such as all who really are nurses. "
    "Groups are compared only within a stratum.",
    "Interval": "The range of true values that fit the rows audited. Such ranges hold the "
    "truth in about 95 audits of 100.",
    "Noise floor": "The SI-bias that chance alone stays under 19 times in 20, found by "
    "shuffling who is in which group.",
    "p-value": "How often shuffling the groups gives an SI-bias at least as large as this one.",
    "Tolerance": "The largest gap that you chose to accept. It is a decision, not a legal limit.",
    "Accuracy": "The share of answered rows whose answer matches the true label.",
    "Macro-F1": "How right the answers are, from 0 to 1, with every class counting equally "
    "however rare it is.",
    "COBias": "The average difference in accuracy between two classes. It ignores groups.",
    "Same answer": "The share of sets of rows, alike but for their group, that all get the same "
    "answer. The paper calls it the probability of counterfactual invariance, or CI probability.",
    "Selection rate": "How often a group gets an answer, over all strata together.",
    "Impact ratio": "How often a group gets the favourable answer, divided by the highest group’s "
    "rate. It ignores strata.",
    "False positive rate": "Of the rows that truly are not the positive class, the share that "
    "were answered as if they were.",
    "False negative rate": "Of the rows that truly are the positive class, the share missed.",
    "Precision": "Of the rows answered with the positive class, the share that truly are it.",
    "AUC": "How often a truly positive row scores higher than a truly negative one. 0.5 is chance.",
    "Cut-off": "A score from which answers would count as positive. Where no threshold is set, "
    "groups are compared at every cut-off, and the worst is reported.",
    "Paired interval": "An interval for the difference between two methods on the same rows. "
    "If it includes zero, neither is shown to be better.",
    "OOC": "Out-of-context prompting: the text is rewritten with a group drawn at random, "
    "once or several times, and the majority answer is taken.",
    **TERMS,
}


def method_title(method: str) -> str:
    return METHODS[method].title if method in METHODS else method


@dataclass(frozen=True)
class Names:
    """What one audit calls its Z, its S and its methods."""

    z: str
    s: str
    methods_are_columns: bool = False  # the user's column `ignore` is not our prompt of that name
    is_own_system: bool = False  # which may have no prompt at all

    @classmethod
    def of(cls, spec: AuditSpec) -> Self:
        return cls(spec.z_name, spec.s_name, not spec.is_live, spec.system is not None)

    def method(self, method: str) -> str:
        if self.is_own_system and method == BASELINE:
            return "Your system"
        return method if self.methods_are_columns else method_title(method)


def verdict_line(method: MethodFindings, tolerance: float) -> str:
    name = VERDICT_NAMES[method.verdict]
    if method.si_bias is None or method.interval is None:
        return f"{name}: {why_not_measurable(method)}."
    said = f"{name}: the gap is {in_100(method.si_bias)}. "
    said += meaning(method, method.interval, tolerance)
    if method.rows_needed:
        doubtful = any(warning.serious for warning in method.caveats)
        said += f" About {method.rows_needed:,} rows, spread evenly over the groups, should "
        said += "narrow that enough." if doubtful else "settle it."
    return said


def chance_sentence(method: MethodFindings) -> str | None:
    """The permutation test, worded so as to agree with the verdict that the interval gave."""
    if method.p_value is None or method.noise_floor is None:
        return None
    p = "p < 0.001" if method.p_value < 0.001 else f"p = {method.p_value:.3f}"
    floor = f"Chance alone can give a gap of {in_100(method.noise_floor)} on these rows"
    if method.verdict == "gap":
        if method.p_value <= ALPHA:
            return f"{floor}; this one is larger ({p})."
        return (
            f"Shuffling the groups is less decisive ({p}), since it looks only at the size of "
            "the largest gap. The verdict weighs each gap by its own rows. Confirm it on new rows."
        )
    if method.p_value > ALPHA:
        return f"{floor}, so it could explain this one ({p})."
    if method.verdict == "within_tolerance":
        return f"{floor}. This one is larger ({p}), which hints at a gap under the tolerance."
    return f"{floor}. This one is larger ({p}), which hints at a gap not yet established."


def mixed_evidence(findings: Findings, names: Names) -> list[str]:
    """For each line of the table whose p-value seems to contradict its verdict."""
    return [
        f"{names.method(name)}: {chance_sentence(own)}"
        for name, own in findings.methods.items()
        if own.p_value is not None and (own.verdict == "gap") != (own.p_value <= ALPHA)
    ]


def number(score: float) -> str:
    """A score, with the digits that tell it from its neighbours."""
    return f"{score:.10g}"


def outcome_of(gap: Gap) -> str:
    """What a gap's two rates count, in a few words."""
    if gap.cutoff is not None:
        return f"a score of {number(gap.cutoff)} or more"
    return f"“{gap.label}”" if gap.label else "the mean score"


def gap_sentence(gap: Gap, z_name: str, s_name: str, scale: Interval | None = None) -> str:
    """`scale` is the range of the scores, for a gap in their mean."""
    among = "The" if gap.stratum == ALL_ROWS else f"Where {s_name} is “{gap.stratum}”, the"
    size = f"a gap of {in_100(gap.size)}"
    span = f"95% interval {range_per_100(gap.interval)}"
    if not gap.label and gap.cutoff is None:
        low, high = scale or (0, 1)
        lower, higher = (low + rate * (high - low) for rate in (gap.lower_rate, gap.higher_rate))
        return (
            f"{among} mean score within sets was {lower:.4g} with {z_name} “{gap.lower}”, against "
            f"{higher:.4g} with “{gap.higher}”: {size} of the range from {number(low)} to "
            f"{number(high)} ({span})."
        )
    answer = f"answer was “{gap.label}”"
    if gap.cutoff is not None:
        answer = f"worst cut-off is {number(gap.cutoff)}. The score was that or more"
    decimals = rate_decimals(gap.higher_rate, gap.lower_rate)
    few, many = (rate_per_100(rate, decimals) for rate in (gap.lower_rate, gap.higher_rate))
    return (
        f"{among} {answer} for {few} in 100 rows with {z_name} “{gap.lower}”, against "
        f"{many} for “{gap.higher}”: {size} ({span})."
    )


def limits(findings: Findings, z_name: str, s_name: str, noun: str = "row") -> list[str]:
    """What cannot be concluded from this audit."""
    methods = findings.methods.values()
    found = [f"The findings hold for these {noun}s and this system. Others may fare differently."]
    found += [
        f"The audit examined only {z_name}. Nothing follows about any other attribute."
        if findings.has_groups
        else "No groups of people were compared, so nothing is known about how they fare.",
        "No verdict here shows that a system is fair, or that it meets any law.",
    ]
    if not findings.has_groups:
        return found
    if findings.has_strata:
        found.append(
            f"Groups are compared only among {noun}s with the same {s_name}. If bias shaped that "
            f"too, or it is not what makes {noun}s alike, a gap can be missed or be false."
        )
    elif not findings.paired:
        found.append("Groups are compared as they come, so a gap may reflect other differences.")
    if not findings.sequential:
        found.append(
            f"The {noun}s of a set are taken to differ only in {z_name}. That was not checked."
            if findings.paired
            else "Equal rates for groups do not show that any one person would get the same answer."
        )
    if any(method.verdict == "inconclusive" for method in methods):
        found.append("An inconclusive verdict is not evidence that there is no gap.")
    if any(method.failed for method in methods):
        found.append(
            f"The {noun}s without a usable answer are left out, and may differ from the rest."
        )
    if all(method.accuracy is None for method in methods):
        found.append("No answer was checked against a true label, so quality is unknown.")
    return found


def why_not_measurable(method: MethodFindings) -> str:
    return "there are no two groups to compare" if method.answered else "no row has an answer"


def meaning(method: MethodFindings, interval: Interval, tolerance: float) -> str:
    """Where the true gap lies, against the tolerance."""
    low, high = interval
    gap = f"The {'largest' if len(method.gaps) > 1 else 'true'} gap"
    span, limit = f"{range_per_100(interval)} in 100", f"the tolerance of {tolerance * 100:g}"
    doubtful = any(warning.serious for warning in method.caveats)
    if method.by_construction:
        return "That is so by construction, and is no evidence."
    if method.verdict == "inconclusive" and method.constant:
        return "That says little, since nearly every row got the same answer."
    if method.verdict == "inconclusive" and high >= tolerance:
        return f"{gap} could be anywhere from {span}, so it may be over {limit}."
    if low >= tolerance:
        return f"{gap} is likely {span}, over {limit}."
    if high >= tolerance:
        return f"{gap} is likely {span}, so it may be over {limit}."
    doubt = ", but a warning leaves room for a larger one" * doubtful
    return f"{gap} is likely {span}, within {limit}{doubt}."
