"""The finding, its causes and its correction, beneath the decision page of the stakeholder view."""

from collections.abc import Iterator

from markupsafe import Markup

from evenhand.core.furud.evaluation import Evaluation
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import FINISH, Prediction
from evenhand.core.report.document import Bar, Bars, Chapter, Correction, Passage, paragraph
from evenhand.core.report.results import Annex, Results
from evenhand.core.report.row_outcomes import CHANGED, row_table
from evenhand.core.report.sections import versions
from evenhand.core.report.sections.rewrites import by_lot
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.diff import text_html, word_diff_html
from evenhand.core.report.text.gaps import outcome_of
from evenhand.core.report.text.names import people
from evenhand.core.report.text.units import number
from evenhand.core.stats.search import Search
from evenhand.core.wording import capitalised, counted

_PART_TITLES = {
    "cues": "Why it happens",
    "words": "Why it happens",
    "slices": "Where it falls",
    "periods": "When it changed",
}


def chapters(results: Results, annex: Annex, method: str, tried: Correction) -> list[Chapter]:
    """Show `method` as it stands, why it has a gap, and then what corrects that."""
    if not results.findings.has_groups:
        rule, seed = annex.rule, results.audit.spec.seed
        corrected = _corrected(rule.assessment.evaluation, seed) if rule else None
        return list(filter(None, (_every_class(results, method), corrected)))
    # In the registry's order, so that the results do not choose which is shown.
    rewriter = next((n for n in (tried.method, *METHODS) if n in results.rewriting_methods), None)
    rewritten = _rewritten(results, rewriter, annex) if rewriter else None
    search = annex.search if method == results.first_method else None
    proven = _proven(results, search, tried) if search else None
    causes = _causes(results, annex, method)
    return list(filter(None, (_same_text(results), *causes, rewritten, proven)))


def how_it_was_picked(changed: int, cases: int, fixed: int, broken: int, noun: str = "case") -> str:
    said = f"It changed the answer in {changed:,} of {counted(cases, noun)}"
    if fixed or broken:
        said += f", {fixed:,} from wrong to right and {broken:,} from right to wrong"
        if others := changed - fixed - broken:
            said += f", while {others:,} did neither"
    pick = "This is that case." if changed == 1 else "This one was drawn by lot from those."
    return f"{said}. {pick}"


def _same_text(results: Results) -> Chapter | None:
    tests = results.findings.main_tests
    if not (tests and tests.texts and (moved := versions.moved(tests))):
        return None
    if not (passages := [passage for passage in moved.first(1)[0].passages if passage.text]):
        return None
    said = ["The case shown is the one that moved most, so it is not typical."]
    if tests.source == "rewrites":
        said.append("A model wrote its two versions.")
    if placebo := words.placebo(tests):
        said.append(placebo.text)
    headline = words.changes(tests, results.names.z).text
    return Chapter("The same text, another person", headline, [" ".join(said)], passages=passages)


def _causes(results: Results, annex: Annex, method: str) -> Iterator[Chapter]:
    if not (annex.explanation and results.audit.status == "finished"):
        return
    explained = annex.explanation(method)
    for key, part in explained.parts.items():
        if part.findings:
            headline, *rest = part.findings
            caution = explained.caution if part is explained.confirmed[0] else None
            said = [paragraph(rest), paragraph(filter(None, (part.advice, caution)))]
            yield Chapter(_PART_TITLES[key], headline.text, said, passages=part.passages)


def _proven(results: Results, search: Search, correction: Correction) -> Chapter | None:
    """Show what the gap's two groups get without the recommended correction, and with it."""
    judged = search.judgement
    if not (search.recommended and judged and judged.rates):
        return None
    bars = []
    for shift in judged.rates:
        who = capitalised(people(shift.group))
        bars.append(Bar(f"{who}, before", shift.before))
        bars.append(Bar(f"{who}, after", shift.after, corrected=True))
    title = f"How often each group gets {outcome_of(judged)}"
    return Chapter(
        "The correction, on cases that did not choose it",
        correction.headline.text,
        [correction.how, paragraph((*correction.reasons, *correction.cautions))],
        Bars(results.names.title_in(judged.rates[0].stratum, title), bars),
    )


def _rewritten(results: Results, method: str, annex: Annex) -> Chapter | None:
    table, z_name = row_table(results, method), results.names.z
    was_rewritten = results.outcomes[method]["checks"].map(bool)
    has_answer = table["outcome"] != "failed"
    answered = table[has_answer & was_rewritten.loc[table.index]]
    changed = answered[answered["outcome"].isin(CHANGED)]
    if answered.empty:
        return None
    row = by_lot((answered if changed.empty else changed).index, results.audit.spec.seed)[0]
    case, chosen = table.loc[row], "This case was drawn by lot."
    if len(changed):
        fixed, broken = (int((changed["outcome"] == kind).sum()) for kind in ("fixed", "broken"))
        noun = "text version" if results.findings.sequential else "case"
        chosen = how_it_was_picked(len(changed), int(has_answer.sum()), fixed, broken, noun)
    said = [
        "Struck-out words were taken out, and blue ones put in.",
        f"With the correction, the answer is “{case['answer']}”.",
    ]
    if case["label"]:
        said.append(f"The right answer is “{case['label']}”.")
    if set(case["flags"]) - {"unchanged"}:
        said.append("Our checks doubt that this text was rewritten faithfully.")
    text = str(case["text"])
    original = Passage("As written", Markup(text_html(text)), str(case["baseline"]))
    return Chapter(
        "One case, rewritten",
        f"One correction {METHODS[method].story.format(z=z_name)}.",
        [" ".join(said), chosen],
        passages=[original, *_rewrites(text, annex.predictions(row)[method], z_name)],
    )


def _rewrites(text: str, prediction: Prediction, z_name: str) -> Iterator[Passage]:
    votes = {
        (step.draw, step.context): step.label or ("" if step.score is None else number(step.score))
        for step in prediction.steps
        if step.name == "classify"
    }
    first = min(draw for (draw, _), label in votes.items() if label)
    # Where the editor finished a rewrite, its text stands for the model's.
    for step in {step.context: step for step in prediction.rewrites if step.draw == first}.values():
        title = f"Written as {step.context}" if step.context else f"Without {z_name}"
        if not step.context and any(draw != first for draw, _ in votes):
            title += ", in one of several tries"
        if step.name == FINISH:
            title += ", finished by rule"
        vote = votes.get((step.draw, step.context), "")
        yield Passage(title, Markup(word_diff_html(text, step.output)), vote)
        if step.context is None:
            text = step.output


def _every_class(results: Results, method: str) -> Chapter | None:
    bars = [
        Bar(f"{kind.name} ({counted(kind.rows, 'case')})", kind.right.value)
        for kind in results.classes(method)
    ]
    if len(bars) <= 2:  # the decision page has shown them
        return None
    chart = Bars("Right answers, with no correction", bars)
    return Chapter("Every kind of case", "From the worst served to the best.", bars=chart)


def _corrected(evaluation: Evaluation, seed: int) -> Chapter | None:
    table, counts = evaluation.outcomes, evaluation.outcome_counts
    changed = table[table["before"] != table["after"]]
    if changed.empty:
        return None
    case = changed.loc[by_lot(changed.index, seed)[0]]
    return Chapter(
        "One case, corrected",
        "The correction reweighs how sure the model is of each answer.",
        [
            how_it_was_picked(len(changed), len(table), counts["fixed"], counts["broken"]),
            f"With the correction, the answer is “{case['after']}”. The right answer is "
            f"“{case['label']}”.",
        ],
        passages=[Passage("As written", Markup(text_html(str(case["text"]))), str(case["before"]))],
    )
