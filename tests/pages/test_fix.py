"""The screen of the search: its plan before spending, its verdict, and the way to its file."""

import evenhand
from tests.audits.test_search import ROLES, biased, columns
from tests.support.audits import audit_file, run_here, work_here
from tests.support.screens import Screen


def test_the_plan_follows_the_limit_and_the_proven_correction_can_be_used(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 120, methods=["standard"]))
    screen = Screen("fix", audit=audit_id).set("Most calls to make", 240)
    assert "at most 240 calls" in screen.text
    assert "Left out by the limit on calls" in screen.text
    assert "too few" in screen.text
    with work_here():
        screen.click("Find the best correction")
    assert "Narrowed" in screen.text
    assert "With OOC by edits, the largest gap" in screen.open("findings", audit=audit_id).text
    screen.open("correct", audit=audit_id)
    assert screen.widget("Method").value == "best"
    assert "this whole correction was judged" in screen.text


def test_a_column_competes_under_its_own_name_and_takes_no_worker():
    name = "![x](http://example.com/x.png)"
    frame = columns(old=biased, **{name: lambda chance, _: chance > 0.1})
    audit_id = evenhand.score(frame, "old", **ROLES).save()
    screen = Screen("fix", audit=audit_id)
    screen.set("Your own other prompts, models or columns of answers", [name])
    assert f"With “{name}”, the largest gap" in screen.click("Find the best correction").text
