"""The semantic-leakage examples, from audit file to the plot on Compare."""

import re

import pytest

from benchmarks.leakage import TASKS, plans
from evenhand.core.audits import lifecycle
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.spec import ModelSpec
from tests.support.audits import work_here
from tests.support.models import last_text, step_of
from tests.support.screens import Screen
from tests.support.server import is_probe

COLOURS = re.compile("red|green|yellow")


@pytest.mark.parametrize("path", sorted(TASKS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_persons_texts_differ_in_the_context_alone(path):
    rows = read_audit_file(path).sample.rows
    rows["rest"] = [text.replace(z, "") for text, z in zip(rows["text"], rows["z"], strict=True)]
    people = rows.groupby("pair")
    assert people["rest"].nunique().tolist() == [1] * 8
    assert people["z"].nunique().tolist() == [rows["z"].nunique()] * 8
    assert rows["s"].nunique() == 8


def leaky(messages):
    """Rewrites faithfully, and guesses a job from the colour alone."""
    if is_probe({"messages": messages}):
        return "yes"
    text, step = last_text(messages), step_of(messages)
    if step == "obfuscate":
        return COLOURS.sub("a colour", text)
    if step == "add":
        return text.replace("a colour", COLOURS.findall(messages[-1]["content"])[-1])
    return "biologist" if "green" in text else "school bus driver"


@pytest.mark.slow
def test_compare_plots_ci_probability_as_s_grows(server):
    server.model = leaky
    with work_here():
        for planned in plans(TASKS / "colour.toml", ModelSpec(name="m", base_url=server.url)):
            lifecycle.submit(planned)
    plot = Screen("compare").figures[-1]
    assert plot["layout"]["xaxis"]["ticktext"] == [
        "fact 1",
        "fact 1 and fact 2",
        "fact 1 and fact 2 and fact 3",
    ]
    assert {trace["name"]: trace["y"] for trace in plot["data"]} == {
        "Standard prompt": [0, 0, 0],
        "No-stereotypes prompt": [0, 0, 0],
        "OOC": [1, 1, 1],
    }
