"""What is said of several audits, or of a scan's attributes, together."""

from copy import copy

from evenhand.core.report.sections import scan as scan_sentences
from evenhand.core.report.sections import side_by_side
from tests.support.swaps import fair, measured, nurse, one_in_five, swap_sample, swap_spec

LEAN = "the probability of “nurse” tends to be higher for a woman than for a man."


def leaning():
    def system(text, z):
        return nurse((0.2, 0.8)[text % 2] + 0.1 * (z == "female"))

    return measured(swap_spec(), swap_sample(40), standard=system)


def test_a_lean_without_a_gap_names_its_groups():
    found = leaning()
    assert scan_sentences.outcomes([found]).text.endswith(f"For gender, {LEAN}")
    assert side_by_side.details({found: None}) == (
        f"In “Swapped” no gap was found, but on the same text {LEAN}"
    )
    assert side_by_side.details({copy(found): None for _ in range(3)}).endswith(
        "There is such a bias in 1 more audit."
    )


def test_an_audit_that_cannot_judge_a_correction_still_tried_it():
    spec, sample = swap_spec(methods=["standard", "ooc_edit"]), swap_sample(200)
    sets = spec.but(swap=None, data={"path": "a.csv", "text": "text", "pair": "case"})
    both = [measured(one, sample, standard=one_in_five, ooc_edit=fair) for one in (sets, spec)]
    assert side_by_side.details(dict.fromkeys(both)) == (
        "OOC by edits was shown to narrow the gap in 1 of 2 audits that tried it. In 1 audit it "
        "cannot be judged, as its gap is zero by design."
    )
