import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from evenhand.core.audits import datasets, furud
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import Columns
from evenhand.core.spec import ReadOptions
from tests.furud.made_up import score, skewed_file, winner
from tests.support.dashboard import click, pick, settle

DRAWN = """plot => plot._fullData.map(trace => (
    {name: trace.name, x: Array.from(trace.x), y: Array.from(trace.y)}))"""


def test_a_corrected_row_is_drawn_where_the_rule_puts_it(page, tmp_path):
    file = skewed_file(tmp_path / "p.csv", rows=240)
    page.goto("/furud")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("“C” loses out")).to_be_visible()
    page.get_by_role("tab", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as JSON").click()
    rule = json.loads(download.value.path().read_text())

    held_out = pd.read_csv(file).sample(frac=1, random_state=0)[120:].sort_index()
    fixed = [
        line
        for _, line in held_out.iterrows()
        if winner(rule, line) == line["label"] != max(rule, key=lambda name: line[f"p_{name}"])
    ]
    page.get_by_role("tab", name="Row by row").click()
    expect(page.get_by_text(f"{len(fixed)} fixed")).to_be_visible()
    settle(page)
    line = fixed[2]
    # The list is a canvas: under its heading, each line is 35 pixels high.
    page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 35 * 3.5})
    expect(page.get_by_role("heading", name=f"Row {line.name + 1}: fixed")).to_be_visible()
    settle(page)
    assert f"row={line.name + 1}" in page.url
    expect(page.get_by_text(line["text"], exact=True).last).to_be_visible()

    plots = page.locator(".js-plotly-plot")
    expect(plots).to_have_count(3)
    for plot, (name, corners) in zip(plots.all(), rule.items(), strict=True):
        probability = line[f"p_{name}"]
        expect(plot).to_contain_text(f"{probability:.3f}")
        own, others, _, triangle, mark = plot.evaluate(DRAWN)
        assert mark["x"] + mark["y"] == pytest.approx([probability, score(corners, probability)])
        assert set(triangle["x"]) == {0, 1, *(corners[key] for key in "abc")}
        assert triangle["y"] == pytest.approx([score(corners, x) for x in triangle["x"]])
        is_own = held_out["label"] == name
        for bars, rows in ((own, held_out[is_own]), (others, held_out[~is_own])):
            counts = np.bincount((rows[f"p_{name}"] * 32).astype(int), minlength=32)
            assert bars["y"] == pytest.approx(counts / len(rows))

    page.get_by_text(re.compile(r"^\d+ broken$")).click()
    expect(page.get_by_role("heading", name=re.compile(r"Row \d+: broken"))).to_be_visible()

    download.value.save_as(tmp_path / "rule.json")
    page.goto("/correct")
    expect(page.locator("input[type=file]")).to_have_count(2)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "rule.json")
    expect(page.get_by_text("This is a FuRud rule.")).to_be_visible()
    page.locator("input[type=file]").last.set_input_files(file)
    with page.expect_download() as corrected:
        page.get_by_role("button", name="Download as CSV").click()
    lines = pd.read_csv(corrected.value.path())
    assert lines["furud"].tolist() == [winner(rule, line) for _, line in lines.iterrows()]


def test_a_rule_on_a_file_is_found_reloaded_and_deleted_only_when_confirmed(page, tmp_path):
    file = skewed_file(tmp_path / "p.csv", rows=240)
    files = file, skewed_file(tmp_path / "q.csv", rows=100)
    stored, other = (datasets.store(one.read_bytes(), one.name, ReadOptions()) for one in files)
    source = furud.FileSource(stored.id, Columns(label="label"))
    furud.save_rule(source, Settings(fit_rows=30))
    page.goto("/")
    page.get_by_text("FuRud rules saved on files (1)").click()
    page.get_by_test_id("stExpander").get_by_role("button", name="Open").click()
    expect(page.get_by_text("“C” loses out")).to_be_visible()
    settle(page)
    assert "fit_rows=30" in page.url
    page.reload()
    page.get_by_role("tab", name="Save").click()
    click(page, "Delete…")
    assert furud.saved_rules(source)
    click(page, "Delete for good")
    expect(page.get_by_text("No rule has been saved yet.")).to_be_visible()
    pick(page, "File", f"q.csv · 100 rows · {other.created:%Y-%m-%d}")
    assert "fit_rows=30" not in page.url
