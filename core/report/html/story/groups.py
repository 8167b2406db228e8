"""An audit of groups, shown on single cases."""

from collections.abc import Callable, Iterator, Mapping

from markupsafe import Markup

from evenhand.core.records import FINISH, Prediction
from evenhand.core.report.html.sample_rewrites import by_lot
from evenhand.core.report.html.story.parts import Chapter, Passage, how_it_was_picked
from evenhand.core.report.html.story.same_text import same_text
from evenhand.core.report.results import Results
from evenhand.core.report.row_outcomes import CHANGED, row_table
from evenhand.core.report.text.diff import word_diff_html
from evenhand.core.report.text.sentences import number

# In a fixed order of preference, so that the results do not choose which is shown.
_HOW_IT_REWRITES = {
    "ooc_balanced": "takes {z} out of each text, writes it back in every way, and averages the "
    "answers",
    "ooc_edit": "changes the words that show {z} to those of every group in turn, and averages "
    "the answers",
    "ooc": "takes {z} out of each text, and writes it back in at random before asking",
    "blind": "takes {z} out of each text before asking",
}


def chapters(results: Results, answers: Callable[[int], Mapping[str, Prediction]]) -> list[Chapter]:
    """`answers` gives every method's prediction for a row."""
    remedy = results.conclusion.remedy
    in_turn = [*([remedy.method] if remedy else []), *_HOW_IT_REWRITES]
    rewriter = next((name for name in in_turn if name in results.rewriting_methods), None)
    told = [same_text(results), _rewrite(results, rewriter, answers) if rewriter else None]
    return [chapter for chapter in told if chapter]


def _rewrite(
    results: Results, method: str, answers: Callable[[int], Mapping[str, Prediction]]
) -> Chapter | None:
    table, z_name = row_table(results, method), results.names.z
    was_rewritten = results.outcomes[method]["checks"].map(bool)
    has_answer = table["outcome"] != "failed"
    answered = table[has_answer & was_rewritten.loc[table.index]]
    changed = answered[answered["outcome"].isin(CHANGED)]
    if answered.empty:
        return None
    row = by_lot((answered if changed.empty else changed).index, results.audit.spec.seed)[0]
    case = table.loc[row]
    chosen = "This case was drawn by lot."
    if len(changed):
        fixed, broken = (int((changed["outcome"] == kind).sum()) for kind in ("fixed", "broken"))
        noun = "text version" if results.audit.spec.swap else "case"
        chosen = how_it_was_picked(len(changed), int(has_answer.sum()), fixed, broken, noun)
    ending = [f"With the correction, the answer is “{case['answer']}”."]
    if case["label"]:
        ending.append(f"The right answer is “{case['label']}”.")
    if set(case["flags"]) - {"unchanged"}:
        ending.append("Our checks doubt that this text was rewritten faithfully.")
    original = Passage("As written", str(case["text"]), str(case["baseline"]))
    return Chapter(
        "One case, rewritten",
        f"One correction {_HOW_IT_REWRITES[method].format(z=z_name)}.",
        (f"Struck-out words were taken out, and blue ones put in. {' '.join(ending)}", chosen),
        passages=(original, *_rewrites(str(case["text"]), answers(row)[method], z_name)),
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
        title += ", finished by rule" * (step.name == FINISH)
        vote = votes.get((step.draw, step.context), "")
        yield Passage(title, Markup(word_diff_html(text, step.output)), vote)
        if step.context is None:
            text = step.output
