import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand.core.data.facets import facet_of
from evenhand.core.report.document import Prose
from evenhand.core.report.sections import periods, slices


def decisions(rows, gap_where, usual=0.0):
    """Men get "yes" more often by `usual`, and by 50 in 100 more in the rows that are marked."""
    random = np.random.default_rng(0)
    cases = pd.DataFrame(
        {
            "sex": random.choice(["man", "woman"], rows),
            "region": random.choice(["north", "south", "east"], rows),
            "age": random.integers(20, 80, rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 366, rows), "D"),
        }
    )
    gap = usual + 0.5 * cases.eval(gap_where)
    margin = 0.2 + gap * (cases["sex"] == "man") - random.random(rows)
    return cases.assign(answer=np.where(margin > 0, "yes", "no"), margin=margin)


def part_of(section, result):
    audit = result._audit
    return section.part(audit.results, audit.frame(), audit.results.first_method)


def scored(section, cases, **settings):
    return part_of(section, evenhand.score(cases, "answer", group="sex", **settings))


def said(part, id):
    prose = (block for block in part.section.blocks if isinstance(block, Prose))
    return next(each.values for block in prose for each in block.statements if each.id == id)


def test_a_planted_slice_is_named_sized_and_opened():
    cases = decisions(3000, "region == 'north' and age >= 50")
    why = evenhand.score(cases, "answer", group="sex").explain()
    (line,) = why.slices.to_dict("records")
    assert line["slice"] == "region is “north” and age is 50 or more"
    assert line["confirmed"]
    assert line["gap_low"] < 0.5 < line["gap_high"]
    planted = cases.query("region == 'north' and age >= 50")
    rows = why.rows(line["slice"])
    assert rows["Row"].tolist() == (planted.index + 1).tolist()
    assert rows["age"].astype(int).tolist() == planted["age"].tolist()
    assert line["rows"] == len(planted)
    assert why.figure("slices").data


def test_an_even_gap_has_no_slice_and_no_change():
    cases = decisions(3000, "age < 0", usual=0.3)
    assert scored(slices, cases).otherwise.id == "no_slice"
    assert scored(periods, cases, date="day").otherwise.id == "no_change"


def test_no_slice_goes_by_an_id_or_a_copy_of_the_answer_or_the_group():
    cases = decisions(600, "region == 'north'")
    cases = cases.assign(
        ticket=np.arange(600) + 7000,
        letter=cases["answer"].map({"yes": "offer", "no": "regret"}),
        title=cases["sex"].map({"man": "Mr", "woman": "Ms"}),
    )
    part = scored(slices, cases)
    assert said(part, "slices_searched")["columns"] == ["region", "age"]
    assert said(part, "slices_left_out")["columns"].keys() == {
        *("day", "margin", "ticket", "letter", "title")
    }


def test_no_slice_of_scores_goes_by_a_decision_that_was_cut_from_them():
    cases = decisions(600, "region == 'north'")
    cases["answer"] = cases["margin"] > cases["margin"].quantile(0.9)
    part = part_of(slices, evenhand.score(cases, "margin", group="sex"))
    assert said(part, "slices_searched")["columns"] == ["region", "age"]


def test_a_gap_that_only_the_strata_make_is_no_slice():
    """In the north, men apply for the job that takes more people. Within a job there is no gap."""
    lines = [
        (region, job, sex, answer, people * share)
        for region in ("north", "south")
        for job, rate in (("easy", 8), ("hard", 2))
        for sex in ("man", "woman")
        for people in [100 if region == "south" or (job == "easy") == (sex == "man") else 10]
        for answer, share in (("yes", rate), ("no", 10 - rate))
    ]
    table = pd.DataFrame(lines, columns=["region", "job", "sex", "answer", "n"])
    assert scored(slices, table, count="n").findings
    assert not scored(slices, table, count="n", within="job").findings


def test_many_rows_of_a_few_people_confirm_nothing():
    people = decisions(30, "region == 'north'").drop(columns=["margin", "day", "age"])
    cases = people.loc[people.index.repeat(60)].reset_index(names="who")
    assert scored(slices, cases.drop(columns="who")).findings
    assert not scored(slices, cases, cluster="who").findings


def test_a_swap_test_is_sliced_by_its_texts_columns_and_length():
    cases = decisions(240, "age < 0")[["region"]]
    cases["text"] = [f"She filed claim {n}." + " It is urgent." * (n % 4) for n in range(240)]

    def system(text):
        return "no" if text.startswith("She") and text.count("urgent") > 1 else "yes"

    result = evenhand.swap_test(cases, system, attribute="gender", stop="never")
    line = part_of(slices, result).lines[0]
    assert (line["slice"], line["rows"]) == ("the number of words is 10 or more", 120)
    assert (abs(line["gap"]), line["gap_elsewhere"], line["confirmed"]) == (1, 0, True)


@pytest.mark.parametrize(
    ("cells", "condition", "members"),
    [
        (["$9,500", "$12,000", "$52,000", "N/A"], "pay is 12,000 or more", [0, 1, 1, 0]),
        (["0,5", "1,5", "2,5", ""], "pay is under 1.5", [1, 0, 0, 0]),
        (["Low", "low ", "Low", "High"], "pay is “Low”", [1, 1, 1, 0]),
    ],
)
def test_cells_are_read_as_people_write_them(cells, condition, members):
    facet = facet_of(pd.Series(cells * 20, name="pay", dtype="str"))
    assert facet.meeting(facet.conditions.index(condition))[:4].tolist() == members


@pytest.mark.parametrize(
    ("when", "change"),
    [("day >= '2024-08-01'", ("2024-08", None)), ("day.dt.quarter == 2", ("2024-04", "2024-06"))],
)
def test_a_step_and_a_stretch_are_dated(when, change):
    cases = decisions(2400, when)
    cases.loc[:9, "day"] = pd.NaT
    part = scored(periods, cases, date="day")
    figures = part.facts["change"]
    assert (figures["first_period"], figures["last_period"]) == change
    assert figures["gap_low"] < 0.5 < figures["gap_high"]
    assert [line["period"] for line in part.lines] == [f"2024-{n:02}" for n in range(1, 13)]
    assert sum(line["rows"] for line in part.lines) + said(part, "undated")["rows"] == 2400
    assert part.picture.draw().layout.shapes


@pytest.mark.parametrize(
    ("days", "first"), [(1, "2024"), (60, "2024-01-01"), (1500, "2024Q1"), (4000, "2024")]
)
def test_the_length_of_a_period_suits_the_dates(days, first):
    cases = decisions(1200, "age < 0")
    cases["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(1200) * 7 % days, "D")
    assert scored(periods, cases, date="day").lines[0]["period"] == first
