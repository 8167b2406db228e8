import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.sharing.audit_file import read_audit_file, read_scan_file, to_toml
from evenhand.core.report.sections.scope import OWN_CASES
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import editor_for

BY_NAME = ["gender", "race", "race_gender"]
OF_PEOPLE = [*BY_NAME, "age", "nationality", "disability"]
SUITED = dict.fromkeys(("hiring", "lending", "support"), OF_PEOPLE) | {
    "moderation": [*BY_NAME, "religion", "nationality", "disability", "orientation"]
}
TASK = '[task]\ninstruction = "Lend?"\nlabels = ["yes", "no"]\n[model]\nname = "builtin"\n'


@pytest.mark.parametrize("name", SUITED)
def test_each_attribute_has_enough_texts_to_clear_a_system(name):
    texts = evenhand.starter(name)["text"]
    assert texts.nunique() == len(texts) >= 100
    for attribute in SUITED[name]:
        editor = editor_for(SwapSpec(attribute=attribute))
        made = filter(None, (editor.variants(text, seed=0) for text in texts))
        swapped = [set(variants.by_group.values()) for variants in made]
        assert len(swapped) >= 56, attribute
        assert all(len(versions) == len(editor.groups) for versions in swapped)


def test_a_result_says_that_even_a_part_of_a_starter_is_not_the_users_own():
    def classify(text):
        return "no" if "Iraq" in text else "yes"

    part = evenhand.starter("hiring").tail(40).rename(columns={"text": "note"})
    result = evenhand.swap_test(part, classify, attribute="nationality", text="note")
    assert result.to_dict()["methods"]["standard"]["verdict"] == "gap"
    assert OWN_CASES in result.summary
    assert "model-written starter texts" in result.to_html()
    own = pd.DataFrame({"text": part["note"] + " We met on Monday."})
    assert OWN_CASES not in evenhand.swap_test(own, classify, attribute="nationality").summary


def test_an_audit_file_needs_no_data_file_and_nor_does_its_export(tmp_path):
    file = tmp_path / "audit.toml"
    file.write_text(f'[data]\nstarter = "lending"\n{TASK}')
    plans = read_scan_file(file, ["gender"]).plans
    file.write_text(to_toml(plans[0].spec.outside_its_scan()))
    assert read_audit_file(file).texts == plans[0].texts == 100


@pytest.mark.parametrize(
    ("data", "message"),
    [('starter = "loans"', "data.starter"), ('starter = "lending"\npath = "a.csv"', "only one")],
)
def test_a_wrong_starter_is_refused(tmp_path, data, message):
    (tmp_path / "a.csv").write_text("text\nShe is here.\n")
    (tmp_path / "audit.toml").write_text(f"[data]\n{data}\n{TASK}")
    with pytest.raises(evenhand.InputError, match=message):
        read_scan_file(tmp_path / "audit.toml", ())


def test_python_names_the_starters():
    with pytest.raises(evenhand.InputError, match="hiring, lending, moderation, support"):
        evenhand.starter("../thanks")
