"""What a swap test's controls checked, and the one action that mends a doubt."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.core.report.document import Badge, Block, Cell, NextStep, Statement, Table, say
from evenhand.core.report.results import Results
from evenhand.core.report.text.doubts import CONTROL_WORDS, distinct_words, quoted_words
from evenhand.core.spec import SwapSpec
from evenhand.core.stats.controls import CONTROLS, Controls
from evenhand.core.stats.doubts import Doubt
from evenhand.core.swap.editor import BY_NAMES
from evenhand.core.wording import counted

_NO_PROOF = "The controls on the edits catch gross faults, and prove nothing."
_NAMED, _WORDS_IN_FULL = 3, 40


def limits(results: Results, method: str) -> Iterator[Statement]:
    """Yield what the controls did not check."""
    swap, controls = results.audit.spec.swap, _controls(results, method)
    if not (swap and controls):
        return
    said = _NO_PROOF
    if controls.not_run:
        names = ", ".join(CONTROL_WORDS[kind][0].lower() for kind in controls.not_run)
        said += f" Some were not run, as {_why_not_run(results)}: {names}."
    yield say("controls", said, not_run=controls.not_run)
    is_checked = not swap.accept_leftover and "leftover" not in controls.not_run
    if is_checked and (within := _within(results)):
        said = f"What the swap left alone was checked among texts with the same {within}."
        yield say("leftover_within", said)


def _why_not_run(results: Results) -> str:
    if results.sample.texts:
        return "they had nothing to go by"
    return "this test was planned without them"


def waived(results: Results) -> Iterator[Statement]:
    """Yield what the user told the controls to let pass, on which a clearing may rest."""
    if (swap := results.audit.spec.swap) and swap.accept_leftover:
        yield say(
            "leftover_accepted",
            "Whoever set up this test holds that what else differs between the groups’ texts may "
            "rightly decide the answer, so that was not checked.",
        )


def in_full(results: Results, method: str) -> Iterator[Block]:
    swap, controls = results.audit.spec.swap, _controls(results, method)
    if not (swap and controls):
        return
    doubts, lines = {doubt.kind: doubt for doubt in controls.doubts}, list[list[Cell]]()
    for kind in CONTROLS:
        outcome: Cell = "Not run" if kind in controls.not_run else "No doubt"
        if kind == "leftover" and swap.accept_leftover:
            outcome = "Accepted unchecked"
        words = ""
        if doubt := doubts.get(kind):
            outcome = Badge("inconclusive", "Doubt")
            words = quoted_words(doubt.words, _WORDS_IN_FULL)
        lines.append([*CONTROL_WORDS[kind], outcome, words])
    headings = ("Control", "What it asks", "Outcome", "Words behind it")
    caption = _NO_PROOF
    if controls.not_run:
        caption += f" Some were not run, as {_why_not_run(results)}."
    table = Table(headings, lines, "The controls", caption)
    yield table if doubts else table.only(range(len(headings) - 1))


def mend(results: Results, method: str) -> NextStep | None:
    """Return the action for the first doubt that more of the file's texts cannot lift."""
    spec, doubts = results.audit.spec, results.findings.methods[method].doubts
    swap, has_more = spec.swap, results.sample.has_more_texts(spec.data.rows)
    doubt = next((doubt for doubt in doubts if doubt.is_firm or not has_more), None)
    if not (swap and doubt):
        return None
    if swap.by_model and doubt.kind != "truncated":
        if doubt.kind == "leftover":
            return _for_leftover(doubt, can_add=False)
        why = "This model’s versions of the texts are not good enough to judge your system by."
        return NextStep("fix_system", "Choose a stronger rewriting model", why)
    match doubt.kind:
        case "damage":
            return _for_damage(swap, doubt)
        case "truncated":
            why = "Shorten the texts to what the system reads, or put the person first."
            return NextStep("more_data", "Audit a file of shorter texts", why)
        case "coverage":
            return _for_coverage(swap, doubt)
        case "leftover" if not (_within(results) and _new_words(swap, doubt)):
            return _for_leftover(doubt)
    why = (
        f"To see whether {quoted_words(doubt.words, _NAMED)} can decide the answer, let each "
        "stand only in its own group’s version."
    )
    if doubt.kind == "leftover":
        why += " If such words may rightly decide, accept what is left over instead."
    return _again("Add these words to the swap", why, add_words=_added(swap, doubt))


def _for_damage(swap: SwapSpec, doubt: Doubt) -> NextStep:
    """Keep no word of a group's own, such as an age, since its texts would then drop out."""
    if not doubt.words:
        why = (
            "If the edits lose or garble something, keep those words unswapped. If they are sound, "
            "the system favours each group where it is usual: compare within the job or the like."
        )
        return NextStep("set_up", "Read the edits of the texts that flipped", why)
    of_groups = replace(doubt, words=tuple(sign for sign in doubt.words if sign.group))
    if _new_words(swap, of_groups):
        why = (
            f"The system answers {quoted_words(of_groups.words, _NAMED)} otherwise than what the "
            "swap writes for that group. Let each stand as written in its own group’s version."
        )
        return _again("Add these words to the swap", why, add_words=_added(swap, of_groups))
    why = (
        f"The swap replaced {quoted_words(doubt.words, _NAMED)}. It should leave what is not the "
        "person’s, as in a firm’s name."
    )
    kept = [*swap.keep_words, *distinct_words(doubt.words)]
    return _again("Keep these words unswapped", why, keep_words=kept)


def _for_leftover(doubt: Doubt, can_add: bool = True) -> NextStep:
    """Offer no ready setting: accepted unread, it would clear a system that reads "daughter"."""
    words = quoted_words(doubt.words, _NAMED) if doubt.words else "other words"
    remedy = "add them to the swap" if can_add else "choose a stronger rewriting model"
    why = (
        f"The answer may go by {words}. If those show the group, {remedy}. If a column says what "
        "should decide, compare within it. Accept what is left over only if it may rightly decide."
    )
    return NextStep("judge_leftover", "Decide what may rightly differ", why)


def _for_coverage(swap: SwapSpec, doubt: Doubt) -> NextStep:
    if 2 * doubt.foreign > len(doubt.rows):
        why = "The rules edit English alone. A chat model can write the versions in any language."
        had = swap.model_dump(mode="json")
        wanted = swap.with_editor("model").model_dump(mode="json")
        changes = {key: value for key, value in wanted.items() if value != had[key]}
        return _again("Have a model write the versions", why, **changes)
    if swap.add:
        why = "Without the skipped texts, the verdict is about the rest alone, and says so."
        rows = sorted({*swap.skip_rows, *doubt.rows})
        return _again(f"Leave out those {counted(len(doubt.rows), 'text')}", why, skip_rows=rows)
    by_name = swap.attribute in BY_NAMES and not swap.groups
    sentence = "Name: {{name}}." if by_name else "The writer is {{group}}."
    why = f"The skipped texts can be tested if each ends in “{sentence}”, filled in by group."
    return _again(f"Add a {'name' if by_name else 'sentence'} to those texts", why, add=sentence)


def _again(label: str, why: str, **changes: object) -> NextStep:
    return NextStep("mend_swap", f"{label} and test again", why, swap=changes)


def _added(swap: SwapSpec, doubt: Doubt) -> dict[str, list[str]]:
    added = {group: list(words) for group, words in swap.add_words.items()}
    for group, word in _new_words(swap, doubt):
        added.setdefault(group, []).append(word)
    return added


def _new_words(swap: SwapSpec, doubt: Doubt) -> list[tuple[str, str]]:
    """Give each word that is not in the swap yet, after its group."""
    known = {word.lower() for words in swap.add_words.values() for word in words}
    new = (sign for sign in doubt.words if sign.word not in known)
    return list(dict.fromkeys((sign.group, distinct_words([sign])[0]) for sign in new))


def _within(results: Results) -> str:
    """Name what is held equal when texts are compared by the group that they began with."""
    spec = results.audit.spec
    return spec.s_name if spec.s.columns else (spec.data.label and f"true {spec.data.label}") or ""


def _controls(results: Results, method: str) -> Controls | None:
    tests = results.findings.methods[method].paired_tests
    return tests.controls if tests else None
