import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.sharing import bundles
from tests.support.models import biographies
from tests.support.screens import Screen

BOTH = ["standard", "ooc_edit"]


def by_pronoun(text):
    nurse = 0.3 + 0.4 * ("ward" in text) + 0.25 * (1 if text.startswith("She") else -1)
    return {"nurse": nurse, "surgeon": 1 - nurse}


def audit(rows, system=by_pronoun, z="gender", **settings):
    frame = pd.DataFrame(rows).rename(columns={"gender": z})
    return evenhand.audit(frame, system, label="label", z=z, s="label", methods=BOTH, **settings)


@pytest.mark.slow
def test_it_averages_over_every_group_and_is_credited_on_observed_groups():
    result = audit(biographies(80), positive="nurse")
    assert result.rows["ooc_edit_score"].tolist() == pytest.approx([0.7, 0.7, 0.3, 0.3] * 20)
    assert result.methods["si_bias"].tolist() == [1, 0]
    assert "With OOC by edits, the largest gap fell" in result.summary
    assert "It takes 2 calls per row, instead of 1." in result.summary
    assert "rewrite_flags" not in result.to_dict()["methods"]["ooc_edit"]  # none was checked
    page = result.to_html()
    assert "“male” written in" in page
    assert "Rewrite settings" not in page


def test_a_text_with_nothing_to_swap_is_asked_as_it_is_and_counted():
    asked = []
    rows = [*biographies(8), {"text": "Tends the ward.", "label": "nurse", "gender": "male"}]
    result = audit(rows, lambda text: asked.append(text) or by_pronoun(text))
    assert "Tends the ward." in asked
    assert result.rows["ooc_edit"].iloc[-1] == result.rows["standard"].iloc[-1] == "surgeon"
    assert any("nothing to swap in 1 of 9 texts" in note for note in result.to_dict()["notes"])


def test_a_tied_vote_depends_on_neither_the_row_nor_its_group():
    rows = [
        {"text": f"{pronoun} is in room {room}.", "label": "nurse", "gender": pronoun}
        for room in range(30)
        for pronoun in ("She", "He")
    ]
    answers = audit(rows, lambda text: "nurse" if "She" in text else "surgeon").rows["ooc_edit"]
    assert answers[::2].tolist() == answers[1::2].tolist()
    assert set(answers) == {"nurse", "surgeon"}


def test_a_whole_number_among_scores_is_averaged_with_them():
    result = audit(biographies(4), lambda text: 1 if text.startswith("She") else 0.5)
    assert result.rows["ooc_edit"].tolist() == [0.75] * 4


def test_it_is_never_credited_on_its_own_swap_test():
    frame = pd.DataFrame(biographies(200))
    result = evenhand.swap_test(frame, by_pronoun, attribute="gender", methods=BOTH, stop="never")
    own = result.to_dict()["methods"]["ooc_edit"]
    assert (own["si_bias"], own["by_construction"]) == (0, True)
    assert own["verdict"] != "within_tolerance"
    assert "This test cannot judge OOC by edits" in result.summary


def test_the_attribute_comes_from_the_preset_or_the_name_of_the_column():
    rows = pd.DataFrame(biographies(4)).rename(columns={"gender": "g"})
    z = {"columns": ["g"], "preset": "gender"}
    assert evenhand.audit(rows, by_pronoun, z=z, methods=BOTH).rows["ooc_edit"].notna().all()
    asked = []
    rows = pd.DataFrame({"text": ["Made in Peru.", "Made in Chad."], "Home country": ["a", "b"]})
    evenhand.audit(rows, lambda text: asked.append(text) or 0.5, z="Home country", methods=BOTH)
    assert "Made in India." in asked


@pytest.mark.parametrize(
    ("text", "z", "reason"),
    [
        ("She tends the ward.", "department", "has word lists only for gender"),
        ("She tends the ward.", "sentiment", "has word lists only for gender"),
        ("Das kann man nicht wissen, und sie ist nicht hier.", "gender", "seem to be English"),
        ("The ward is on the second floor.", "gender", "would change nothing"),
    ],
)
def test_it_is_refused_where_the_editor_cannot_work(text, z, reason):
    with pytest.raises(evenhand.InputError, match=reason):
        audit([row | {"text": text} for row in biographies(4)], z=z)


def test_it_is_refused_where_the_system_does_not_read_the_text():
    with pytest.raises(evenhand.InputError, match="the system must read it"):
        audit(biographies(4), lambda row: "nurse", inputs=["label"], text="text")


@pytest.mark.slow
def test_its_edits_are_stored_shared_and_shown(tmp_path, monkeypatch):
    rows = [*biographies(4), {"text": "Tends the ward.", "label": "nurse", "gender": "male"}]
    audit_id = audit(rows).save()
    bundle = bundles.export([audit_id])
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "other"))
    bundles.receive(bundle)
    screen = Screen("rewrites", audit=audit_id, row="1")
    assert "Edited by rule: male" in screen.text
    assert "Vote: surgeon (surgeon 55%, nurse 45%)" in screen.text
    assert "classified as it is" in Screen("rewrites", audit=audit_id, row="5").text
