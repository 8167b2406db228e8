"""An audit without groups: each kind of case, and one that its FuRud rule changed."""

from evenhand.core.data.wording import counted
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import Evaluation
from evenhand.core.report.html.decision.pictures import Bar, Chart
from evenhand.core.report.html.sample_rewrites import by_lot
from evenhand.core.report.html.story.parts import Chapter, Passage, how_it_was_picked
from evenhand.core.report.results import Results
from evenhand.core.report.text.units import in_100


def chapters(results: Results, rule: Assessment | None) -> list[Chapter]:
    one_case = _one_case(rule.evaluation, results.audit.spec.seed) if rule else None
    return [chapter for chapter in (_every_class(results), one_case) if chapter]


def _every_class(results: Results) -> Chapter | None:
    bars = [
        Bar(f"{one.name} ({counted(one.rows, 'case')})", one.right.value, in_100(one.right.value))
        for one in results.classes(results.conclusion.finding.method)
    ]
    if len(bars) <= 2:  # the decision page has shown them
        return None
    chart = Chart("Right answers, with no correction", bars)
    return Chapter("Every kind of case", "From the worst served to the best.", charts=(chart,))


def _one_case(evaluation: Evaluation, seed: int) -> Chapter | None:
    table, counts = evaluation.outcomes, evaluation.outcome_counts
    changed = table[table["before"] != table["after"]]
    if changed.empty:
        return None
    case = changed.loc[by_lot(changed.index, seed)[0]]
    return Chapter(
        "One case, corrected",
        "The correction reweighs how sure the model is of each answer.",
        (
            how_it_was_picked(len(changed), len(table), counts["fixed"], counts["broken"]),
            f"With the correction, the answer is “{case['after']}”. The right answer is "
            f"“{case['label']}”.",
        ),
        passages=(Passage("As written", str(case["text"]), str(case["before"])),),
    )
