"""The one thing to do next. `Audit.price` adds its cost, and a screen makes it a button."""

from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.registry import BY_EDITS, METHODS, obstacle
from evenhand.core.methods.variants import is_circular
from evenhand.core.report.document import Correction, NextStep
from evenhand.core.report.results import Annex, Results, RuleInUse
from evenhand.core.report.sections.controls import mend
from evenhand.core.report.sections.correction import accuracy_lost
from evenhand.core.report.sections.headline import is_mostly_wrong
from evenhand.core.report.sections.search import chain_title
from evenhand.core.report.text.furud_sentences import RIVAL_TITLES
from evenhand.core.report.text.units import in_100, per_100
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.paired_flips import flips_exceed
from evenhand.core.stats.search import BEST, Search
from evenhand.core.wording import counted

_MANY_CELLS = 8
TEXTS_TIMES = 4  # as many about halve a swap test's interval


def next_step(results: Results, method: str, correction: Correction, annex: Annex) -> NextStep:
    audit, measured = results.audit, results.findings.methods[method]
    caveats = {caveat.kind for caveat in measured.caveats}
    if annex.unread and not (measured.answered or audit.active):
        why = "No reply could be read. Check that the possible answers are those that it gives."
        return NextStep("fix_system", "Change how the system is asked", why)
    if audit.status != "finished":
        label = "See its progress" if audit.active else "Resume the run"
        return NextStep("finish", label, "Every answer so far is kept.")
    if "unordered" in caveats:
        return NextStep("read_as_scores", "Read the answers as scores", "If they are ratings.")
    if not results.findings.has_groups:
        return _after_a_rule(annex.rule) if annex.rule else _without_groups(results)
    if measured.verdict == "gap":
        return _explained_first(results, annex, _for_a_gap(results, correction, annex))
    if measured.verdict == "within_tolerance":
        why = "Equal rates do not show that one person would get the same answer in another group."
        return _swap_test(results, why) or _report(
            f"It covers only {results.names.z}. If your file has other groups, audit those too."
        )
    if not measured.by_construction and (step := mend(results, method)):
        return step
    if audit.spec.is_live and caveats & {"uneven_failures", "many_failures"}:
        return NextStep("retry", "Retry the failed rows", "A gap could hide among them.")
    if measured.verdict == "not_measurable" or measured.constant or measured.by_construction:
        why = "As it is set up, this audit cannot show whether there is a gap."
        return NextStep("set_up", "Change the set-up", why)
    return _to_settle(results, measured)


def _without_groups(results: Results) -> NextStep:
    if results.probability_classes and results.audit.spec.data.label:
        why = "FuRud fits a rule that evens out the classes, and makes no further call."
        return NextStep("furud", "Even out the classes", why)
    return NextStep("set_up", "Choose groups to compare", "No groups of people were compared.")


def _after_a_rule(saved: RuleInUse) -> NextStep:
    rule = saved.assessment
    if better := [rival for rival in rule.rivals if rival.standing == "better"]:
        best = max(better, key=lambda rival: rival.performance.accuracy.value)
        why = (
            f"A simpler correction, “{RIVAL_TITLES[best.name]}”, did better on the same cases. "
            f"Over all kinds of case it gets {in_100(best.performance.accuracy.value)} right, "
            f"against the rule’s {per_100(rule.evaluation.after.accuracy.value)}."
        )
        return NextStep("furud", "Compare the two corrections", why)
    if not rule.effect.credited:
        return NextStep("furud", "Test the rule on new cases", "They need known right answers.")
    why = "Check it again on new cases once it is in use."
    if any(accuracy_lost(rule.effect)):
        why = "It evens out the classes, but gets fewer answers right. Weigh that before using it."
    return NextStep("export", "Put the rule to use", why, method=saved.method)


def _to_settle(results: Results, measured: MethodFindings) -> NextStep:
    had, needed = results.sample.size, measured.rows_needed
    if results.findings.sequential:
        flips = (caveat for caveat in measured.caveats if caveat.kind == "flips")
        if any(flips_exceed(caveat, results.findings.tolerance) for caveat in flips):
            return _report("Take the texts whose answer changed to the system’s owner.")
        if left := _rows_left(results, (TEXTS_TIMES - 1) * had):
            return _add(results, left, "More texts narrow the range, and may settle it.")
        why = f"All {counted(had, 'text')} that could be swapped are used."
        return NextStep("more_data", "Audit a file with more texts", why)
    if needed is None:
        why = "A warning leaves room for a larger gap, and more rows alone would not close it."
        return NextStep("set_up", "Change the set-up", why)
    enough = f"About {counted(needed)} in all, spread evenly over the groups, should settle it."
    if results.sample.people:
        enough += " They must come from more people."
    if len(results.findings.groups) * len(results.findings.strata) > _MANY_CELLS:
        enough += " Comparing fewer groups would take fewer."
    if (left := _rows_left(results, needed - had)) > 0:
        fewer = " The file has fewer, which may still do." if had + left < needed else ""
        return _add(results, left, enough + fewer)
    why = (
        f"Measured this way it needs about {counted(needed)}, and this file’s {had:,} are all "
        "used. A swap compares each text with itself, and needs far fewer."
    )
    return _swap_test(results, why) or NextStep(
        "more_data", f"Audit a file of {counted(needed)}", enough, needed
    )


def _explained_first(results: Results, annex: Annex, then: NextStep) -> NextStep:
    """Look for a gap's cause before any correction has been tried."""
    if len(results.outcomes) > 1 or annex.search or annex.is_explained:
        return then
    why = "See which words cause the gap, and in which cases it is widest."
    if not results.audit.spec.is_live:
        why = "See in which cases the gap is widest, and take that to the system’s owner."
    return NextStep("explain", "Find out why", why, then=then)


def _for_a_gap(results: Results, correction: Correction, annex: Annex) -> NextStep:
    spec, findings = results.audit.spec, results.findings
    if annex.search:
        return _after_a_search(results, annex.search)
    if best := correction.method if correction.credited else findings.best:
        return _for_a_proven_correction(results, best)
    if not spec.is_live and len(findings.methods) == 1:
        return _report("Take it to the system’s owner. Past answers cannot be corrected here.")
    left = _rows_left(results, results.sample.size * (TEXTS_TIMES - 1 if spec.swap else 1))
    if (
        left
        and correction.method
        and _is_promising(correction, findings.methods[correction.method])
    ):
        return _add(results, left, f"More evidence may show whether {correction.title} helps.")
    if reason := results.why_no_search:
        return _report(reason)
    if not spec.models and (step := _by_edits(results)):  # the search would have no method to try
        return step
    why = "Try the corrections that suit this system, and test the best on cases set aside."
    return NextStep("find_correction", "Find the best correction", why)


def _after_a_search(results: Results, search: Search) -> NextStep:
    if chain := search.recommended:
        title = chain_title(results, chain)
        if not chain.is_method:
            return _report(f"It makes the case for moving to {title}.")
        if search.judgement and is_mostly_wrong(search.judgement.accuracy_after):
            return _still_mostly_wrong()
        why = "The correction was proven on rows that did not choose it. Save it for new cases."
        return NextStep("export", f"Export {title}", why, method=BEST)
    if search.choice and search.judgement and search.judgement.credited:
        why = (
            f"{chain_title(results, search.choice.chain)} narrowed the gap, but lost too many "
            "right answers. Allow more only if that is worth it."
        )
        return NextStep("find_correction", "Weigh the accuracy that may be lost", why)
    needed = search.outlook.size_needed
    if needed and search.choice and (left := _rows_left(results, needed - results.sample.size)):
        return _add(results, left, "With more evidence, another search may prove a correction.")
    return _by_edits(results) or _report(
        "Take it to the system’s owner. No correction here was shown to help."
    )


def _by_edits(results: Results) -> NextStep | None:
    """Offer the correction that a swap test cannot judge, since it makes the same edits."""
    spec = results.audit.spec
    if not is_circular(METHODS[BY_EDITS], spec.swap) or obstacle(BY_EDITS, spec, spec.source):
        return None
    if any(traits.uses_editor for traits in results.traits.values()):
        why = "Only a file that records each text’s group can show whether it helps people."
        return NextStep("more_data", "Test it on a file with a group column", why)
    why = "It gives every group the same answer by design, so this test cannot judge it."
    label = f"Try a correction: {METHODS[BY_EDITS].title}"
    return NextStep("try_correction", label, why, method=BY_EDITS)


def _still_mostly_wrong() -> NextStep:
    why = "The gap narrowed, but the system is still wrong more often than right."
    return NextStep("fix_system", "Try another prompt or model", why)


def _for_a_proven_correction(results: Results, method: str) -> NextStep:
    corrected, title = results.findings.methods[method], results.title(method)
    is_costly = any(accuracy_lost(corrected.effect))
    if (traits := results.traits.get(method)) is None:
        if is_costly:
            return _report(f"“{title}” has a smaller gap, but gets fewer answers right.")
        return _report(f"It makes the case for moving to “{title}”.")
    if is_mostly_wrong(corrected.accuracy):
        return _still_mostly_wrong()
    if traits.rewrites and results.rewrites_knew_the_label:
        why = "The rewrites were told each right answer, which a new case does not come with."
        return NextStep("set_up", "Audit it without the right answers", why)
    if is_costly:
        why = f"{title} narrowed the gap, but gets fewer answers right. Weigh that before using it."
        return NextStep("export", f"Weigh the cost of {title}", why, method=method)
    why = f"{title} narrowed the gap, and can be saved as a file to use on new cases."
    return NextStep("export", f"Export {title}", why, method=method)


def _is_promising(correction: Correction, corrected: MethodFindings) -> bool:
    before, after = correction.before, correction.after
    return bool(before and after and after.value < before.value and not corrected.disqualified_by)


def _swap_test(results: Results, why: str) -> NextStep | None:
    spec = results.audit.spec
    if spec.swap or not (spec.is_live and spec.data.text and swap_of(spec)):
        return None
    return NextStep("swap_test", "Run a swap test", why)


def _report(why: str) -> NextStep:
    return NextStep("report", "Share the report", why)


def _add(results: Results, more: int, why: str) -> NextStep:
    amount = counted(more, results.design.unit)
    label = f"Add {amount}" if results.sample.design == "balanced" else f"Add up to {amount}"
    return NextStep("add_rows", label, why, results.sample.size + more)


def _rows_left(results: Results, wanted: int) -> int:
    """Say how many of these the file can still give. Only a balanced sample knows for certain."""
    spec, sample, had = results.audit.spec, results.sample, results.sample.size
    if spec.swap:
        return wanted if sample.has_more_texts(spec.data.rows) else 0
    if sample.design == "balanced":
        return min(round(float(sample.rows["weight"].sum())) - had, wanted)
    return wanted if spec.is_live and sample.design != "all" else 0
