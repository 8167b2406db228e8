from dataclasses import replace

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import lifecycle, listing
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.report.compose import describe
from evenhand.core.stats.fixed_sample import measure
from evenhand.core.stats.reading import Reading
from tests.stats.audits import LABELS, answers, sample
from tests.support import swaps
from tests.support.audits import audit_file, run_here, work_here
from tests.support.documents import as_json
from tests.support.models import biographies

pytestmark = pytest.mark.slow

SEVERAL = ["standard", "unbiased", "ignore", "illegal"]


def credit_on_labels(strength, corrections, primary):
    before, after = answers(150, 50) + answers(50, 150), answers(150, 50)
    after += answers(50 + strength, 150 - strength)
    given = {"base": before} | dict.fromkeys(corrections, after)
    rows = sample(z=["a"] * 200 + ["b"] * 200)
    given = {name: pd.Series(own, dtype="str") for name, own in given.items()}
    return measure(rows, given, LABELS, tolerance=0.1, seed=0, baseline="base", primary=primary)


def credit_on_scores(strength, corrections, primary):
    before, after = [0.9] * 200 + [0.1] * 200, [0.9] * (200 + 4 * strength)
    after += [0.1] * (400 - len(after))
    scores = {"base": pd.Series(before)} | dict.fromkeys(corrections, pd.Series(after))
    return measure(
        sample(z=["a"] * 200 + ["b"] * 200),
        dict.fromkeys(scores, pd.Series([""] * 400, dtype="str")),
        (),
        tolerance=0.1,
        seed=0,
        baseline="base",
        scores=scores,
        reading=Reading(graded=True, bounds=(0, 1)),
        primary=primary,
    )


def credit_on_a_swap(strength, corrections, primary):
    def flipping(text, z):
        return swaps.nurse(0.9 if z == "female" else 0.1)

    spec = swaps.swap_spec(methods=["standard", *corrections], primary=primary)
    systems = {"standard": flipping} | dict.fromkeys(corrections, swaps.fair)
    return swaps.measured(spec, swaps.swap_sample(strength), **systems).findings


@pytest.mark.parametrize("findings", [credit_on_labels, credit_on_scores, credit_on_a_swap])
def test_the_primary_is_tested_as_if_alone_and_the_others_as_if_without_it(findings):
    names = ["unbiased", "ignore", "illegal", "really4x", "cot", "precog"]

    def credited(strength, corrections, primary=None):
        found = findings(strength, corrections, primary).methods
        return [found[name].is_credited for name in corrections]

    least = next(n for n in range(3, 50) if credited(n, names[:1]) == [True])
    assert credited(least, names) == [False] * 6
    assert credited(least, names, "ignore") == [False, True, False, False, False, False]
    assert credited(least - 1, names, "ignore") == [False] * 6
    assert credited(least, names[:2], "ignore") == [True, True]


def test_by_default_it_is_the_first_of_several(tmp_path, server):
    def planned(**changes):
        return read_audit_file(audit_file(tmp_path, server.url, **changes))

    usual = planned(methods=SEVERAL)
    assert usual.spec.primary == "unbiased"
    for wrong in ("standard", "ooc"):
        with pytest.raises(InputError, match=f"primary: '{wrong}' is not among the corrections"):
            planned(methods=SEVERAL, primary=wrong)


def test_adding_methods_keeps_the_one_that_was_named(tmp_path, server):
    named = run_here(audit_file(tmp_path, server.url, 8, methods=SEVERAL, primary="ignore"))
    assert StoredAudit.load(named).extension(None, ["cot", "unbiased"]).spec.primary == "ignore"
    found = StoredAudit.load(named).results
    assert as_json(found)["primary"] == "ignore"
    assert describe(found).correction.method == "ignore"
    assert "It was chosen before the run" in describe(found).summary
    only = run_here(audit_file(tmp_path, server.url, 8, methods=["standard", "illegal"]))
    assert StoredAudit.load(only).extension(None, ["cot", "illegal"]).spec.primary == "illegal"


def test_an_audit_that_began_without_one_never_gains_one(tmp_path, server):
    planned = read_audit_file(audit_file(tmp_path, server.url, 8, methods=SEVERAL))
    with work_here():
        audit_id = lifecycle.submit(replace(planned, spec=planned.spec.but(primary=None)))
        StoredAudit.load(audit_id).extend(StoredAudit.load(audit_id).extension(None, ["cot"]))
        fresh = lifecycle.submit(StoredAudit.load(audit_id).afresh())
        assert listing.current(fresh).spec.primary is None
    assert as_json(StoredAudit.load(audit_id).results)["primary"] is None


def test_it_is_named_from_python(server):
    chat = evenhand.Chat("Nurse or surgeon?", model="test-model", base_url=server.url)
    frame = pd.DataFrame(biographies(8))
    result = evenhand.audit(
        frame, chat, label="label", z="gender", methods=SEVERAL, primary="illegal"
    )
    assert result.to_dict()["primary"] == "illegal"
