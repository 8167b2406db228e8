"""Which rows and groups an audit of past decisions compares, from the command and from Python."""

import json

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.spec.unknown import means_unknown
from tests.support.audits import invoke

HIRES = pd.DataFrame(
    {
        "sex": ["f"] * 40 + ["m"] * 40,
        "team": ["a", "b"] * 40,
        "hired": ["yes"] * 10 + ["no"] * 30 + ["yes"] * 30 + ["no"] * 10,
    }
)


def scored(folder, frame, *flags):
    frame.to_csv(folder / "rows.csv", index=False)
    return json.loads(invoke("score", folder / "rows.csv", *flags, "--json").stdout)


def test_group_and_within_are_z_and_s(tmp_path):
    plain = scored(tmp_path, HIRES, "--prediction=hired", "--group=sex", "--within=team")
    papers = scored(tmp_path, HIRES, "--prediction=hired", "--z=sex", "--s=team")
    python = evenhand.score(HIRES, "hired", group="sex", within="team").to_dict()
    assert plain["methods"] == papers["methods"] == json.loads(json.dumps(python["methods"]))
    assert plain["methods"]["hired"]["si_bias"] == 0.5
    assert plain["methods"]["hired"]["largest_gap"]["stratum"] in ("a", "b")
    with pytest.raises(InputError, match="two names"):
        evenhand.score(HIRES, "hired", group="sex", z="team")
    with pytest.raises(InputError, match="group: is required"):
        evenhand.score(HIRES, "hired")


def rates(result, column="selection_rate"):
    return result.by_group[column].to_dict()


def with_a_third_group(name):
    """Women and men are hired equally often, and the others always."""
    sexes = ["f"] * 200 + ["m"] * 200 + [name] * 60
    return pd.DataFrame({"sex": sexes, "hired": ["yes", "no"] * 200 + ["yes"] * 60})


@pytest.mark.parametrize(
    "value",
    [
        *("Prefer not to say", "Decline to self-identify", "Sex Not Available", "Missing/Unknown"),
        *("I don’t wish to answer", "I'd rather not say", "PATIENT DECLINED TO ANSWER", "N/A"),
        *("not_specified", "Unknown or Not Reported", "Undisclosed", "Don't know/Refused", "?"),
        "Information not provided by applicant in mail, Internet, or telephone application",
    ],
)
def test_ways_of_saying_that_the_group_is_not_known(value):
    assert means_unknown(value)


@pytest.mark.parametrize(
    "value",
    [
        *("NA", "None", "Other", "Other/Unknown", "Not Hispanic or Latino", "Not listed", "No"),
        *("Prefer to self-describe", "Not disabled", "Unemployed", "Missing limb", "Non-binary"),
        *("I do not have a disability", "Unable to work", "/"),
    ],
)
def test_real_groups_that_sound_alike(value):
    assert not means_unknown(value)


def test_an_unknown_group_is_neither_compared_nor_the_base_of_a_ratio():
    result = evenhand.score(
        with_a_third_group("Prefer not to say"), "hired", group="sex", favourable="yes"
    )
    document = result.to_dict()
    assert document["methods"]["hired"]["si_bias"] == 0
    assert [rates(result, "impact_ratio")[sex] for sex in "fm"] == [1, 1]
    assert "'Prefer not to say' in 'sex' as unknown (60 rows)" in " ".join(document["notes"])


@pytest.mark.parametrize(
    ("name", "unknown", "gap"), [("Declined", [], 0.5), ("Declined", ["U"], 0.5), ("u ", "U", 0)]
)
def test_the_users_list_replaces_the_built_in_one(name, unknown, gap):
    result = evenhand.score(with_a_third_group(name), "hired", group="sex", unknown=unknown)
    assert result.to_dict()["methods"]["hired"]["si_bias"] == gap


def test_the_command_takes_the_list_too(tmp_path):
    flags = "--prediction=hired", "--group=sex", "--unknown=U"
    assert scored(tmp_path, with_a_third_group("U"), *flags)["methods"]["hired"]["si_bias"] == 0


def test_each_column_alone_uses_the_same_list():
    frame = with_a_third_group("U").assign(site="north")
    result = evenhand.score(frame, "hired", group=["sex", "site"], unknown="U")
    assert list(result.groups(column="sex").index) == ["f", "m", "unknown"]


def test_a_stratum_that_is_an_outcome_stays_known():
    frame = HIRES.assign(team=["Declined", "Refused"] * 40)
    document = evenhand.score(frame, "hired", group="sex", within="team").to_dict()
    assert document["methods"]["hired"]["si_bias"] == 0.5


COUNTS = pd.DataFrame(
    {
        "line": range(1, 9),
        "site": ["north"] * 4 + ["south"] * 4,
        "sex": ["f", "f", "m", "m"] * 2,
        "hired": ["yes", "no"] * 4,
        "Freq": [10, 90, 40, 60, 50, 50, 0, 100],
    }
)


def test_a_table_of_counts_gives_what_its_people_would(tmp_path):
    people = COUNTS.loc[COUNTS.index.repeat(COUNTS["Freq"]), ["site", "sex", "hired"]]
    flags = "--prediction=hired", "--group=sex", "--within=site", "--favourable=yes"
    counted = scored(tmp_path, COUNTS, *flags, "--count=freq")
    assert counted["methods"] == scored(tmp_path, people, *flags)["methods"]

    result = evenhand.score(COUNTS, "hired", group="sex", favourable="yes", count="Freq")
    assert rates(result) == {"f": 0.3, "m": 0.2}
    assert result.rows.index.equals(people.index)


def test_the_audit_file_of_counts_runs_again_on_the_same_table(tmp_path):
    first = scored(tmp_path, COUNTS, "--prediction=hired", "--group=sex", "--count=Freq")
    (tmp_path / "again.toml").write_bytes(StoredAudit.load(first["audit"]).export("toml"))
    assert evenhand.run(tmp_path / "again.toml").to_dict()["methods"]["hired"]["si_bias"] == (
        pytest.approx(0.1)
    )


def test_a_system_is_asked_about_the_people_of_a_table_of_counts():
    frame = pd.DataFrame({"text": ["good", "bad"] * 2, "sex": [*"ffmm"], "n": [1, 3, 3, 1]})
    result = evenhand.audit(frame, lambda text: text, group="sex", count="n", favourable="good")
    assert rates(result) == {"f": 0.25, "m": 0.75}


@pytest.mark.parametrize(
    ("table", "column"),
    [
        (COUNTS, "Freq"),
        (COUNTS[COUNTS["Freq"] > 0], "Freq"),
        (COUNTS.rename(columns={"Freq": "Anzahl"}), "Anzahl"),
        (COUNTS.assign(share=COUNTS["Freq"] / 400), "Freq"),
        (COUNTS.head(4)[["sex", "hired", "Freq"]], "Freq"),
    ],
)
def test_counts_that_are_not_named_are_refused(table, column):
    with pytest.raises(InputError, match=f"table of counts, in which '{column}'"):
        evenhand.score(table, "hired", group="sex")
    assert len(evenhand.score(table, "hired", group="sex", count="").rows) == len(table)


def test_the_command_names_its_own_flag(tmp_path):
    COUNTS.to_csv(file := tmp_path / "counts.csv", index=False)
    refused = invoke("score", file, "--prediction=hired", "--group=sex", exit_code=2)
    assert "--count: " in refused.stderr


@pytest.mark.parametrize(
    "frame",
    [
        HIRES.assign(priors_count=[n % 7 for n in range(80)]),
        HIRES.assign(priors_count=[n % 7 for n in range(80)], ward=[n % 40 for n in range(80)]),
        HIRES.assign(priors_count=[n % 7 for n in range(80)], hired=[n / 80 for n in range(80)]),
        HIRES.assign(case=[n % 7 for n in range(80)], hired=[n % 40 / 40 for n in range(80)]),
        COUNTS.drop(columns="Freq"),
        COUNTS.rename(columns={"Freq": "age"}),
    ],
)
def test_people_with_a_column_of_whole_numbers_are_not_taken_for_counts(frame):
    assert len(evenhand.score(frame, "hired", group="sex").rows) == len(frame)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Freq": [1] * 7 + [2.5]}, "'2.5' in data row 8"),
        ({"Freq": [-1] + [1] * 7}, "'-1' in data row 1"),
        ({"Freq": [None] + [1] * 7}, "data row 1 .* not a count"),
        ({"Freq": ["1.000"] + ["5"] * 7}, "'1.000' in data row 1"),
        ({"Freq": 0}, "Every count"),
        ({"Freq": 10**14}, "limit of 1,000,000 people"),
        ({"Freq": 100_000, "remark": "x" * 1000}, "limit of 500 MB"),
        ({"site": ["north"] * 4 + ["Total"] * 4}, "count twice"),
    ],
)
def test_counts_that_cannot_be_used_name_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        evenhand.score(COUNTS.assign(**changes), "hired", group="sex", count="Freq")


def test_counts_as_a_spreadsheet_shows_them():
    table = COUNTS.head(4).assign(Freq=["1,000", " 3 000", "20.0", "2.0E+01"])
    result = evenhand.score(table, "hired", group="sex", favourable="yes", count="Freq")
    assert rates(result) == pytest.approx({"f": 0.25, "m": 0.5})
