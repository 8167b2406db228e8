"""The search for the best correction: what it recommends, what it refuses, and what it exports."""

import json
import math
import zlib

import numpy as np
import pandas as pd
import pytest

import evenhand
from benchmarks.search import WORLDS, Simulation
from evenhand.core.audits.search.plan import plan_search
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.spec.search import SearchSpec
from evenhand.core.stats.search import SEARCH, Search
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.documents import by_id
from tests.support.models import biographies

pytestmark = pytest.mark.filterwarnings("ignore:.*too few|.*may be enough|Too few")

ROLES = {"label": "label", "group": "gender", "within": "label"}
PAIR = ["He tends the ward.", "She tends the ward."]


def luck(text):
    return zlib.crc32(text.partition(" ")[2].encode()) % 1000 / 1000


def swayed(text):
    """The probability of "nurse". Without the pronoun's pull it would be right 95 times in 100."""
    evidence = (1 if "ward" in text else -1) * math.log((luck(text) + 0.001) / 0.05)
    return 1 / (1 + math.exp(-evidence - (2 if "She" in text else -2)))


def audited(system, rows=600, **settings):
    scores = {"positive": "nurse", "threshold": 0.5, "tolerance": 0.2}
    return evenhand.audit(pd.DataFrame(biographies(rows)), system, **ROLES, **scores | settings)


def columns(rows=800, **right_when):
    """Each column is right on the rows whose luck and typicality pass its test."""
    frame = pd.DataFrame(biographies(rows))
    typical = (frame["label"] == "nurse") == (frame["gender"] == "female")
    wrong = frame["label"].map({"nurse": "surgeon", "surgeon": "nurse"})
    for name, is_right in right_when.items():
        frame[name] = frame["label"].where(is_right(frame["text"].map(luck), typical), wrong)
    return frame


def biased(chance, typical):
    return typical | (chance > 0.3)


def test_a_fix_is_proven_and_its_file_holds_on_other_rows(tmp_path):
    result = audited(swayed)
    best = result.find_correction()
    assert (best.verdict, best.to_dict()["recommended"]) == ("fixed", "ooc_edit")
    first, *_ = best.candidates.itertuples()
    assert (first.candidate, first.calls_a_row, best.candidates["chosen"].sum()) == (
        "standard",
        1,
        1,
    )
    gains = by_id(result._audit.document())["search.gains"].values
    assert gains["rose"] == [("nurse", "male"), ("surgeon", "female")]
    assert "Chosen" in best.figure().to_json()
    assert "The candidates, on the rows that chose" in result.to_html()

    best.correction().save(tmp_path / "fix.toml")
    fix = evenhand.load_correction(tmp_path / "fix.toml", swayed)
    later = evenhand.audit(pd.DataFrame(biographies(1000)[600:]), fix, **ROLES, tolerance=0.2)
    assert later.verdict == "within_tolerance"


def test_a_chain_that_ends_in_a_rule_is_exported_as_it_was_judged(tmp_path):
    def lopsided(text):
        """Averaged over the genders, it never reaches the threshold."""
        return swayed(text) * (1 if "She" in text else 0.1)

    result = audited(lopsided, threshold=0.6)
    best = result.find_correction(0)
    judged = best.to_dict()["judged"]
    assert best.to_dict()["recommended"].startswith("ooc_edit+")
    best.correction().save(tmp_path / "fix.toml")
    assert "do not cover" not in (tmp_path / "fix.toml").read_text()

    audit = result._audit
    rows = audit.frame().loc[plan_search(audit.results, audit.frame(), SearchSpec()).judging]
    answers = evenhand.load_correction(tmp_path / "fix.toml", lopsided).predict(rows)
    assert (answers == rows["label"]).mean() == pytest.approx(judged["accuracy"])


def test_of_columns_it_takes_the_fairest_within_the_accuracy_that_may_be_lost():
    frame = columns(
        old=biased,
        careless=lambda chance, _: chance > 0.3,
        better=lambda chance, typical: chance > 0.2 - 0.1 * typical,
    )
    frame["always"] = "nurse"
    result = evenhand.score(frame, ["old", "careless", "always"], **ROLES)
    best = result.find_correction()
    assert best.verdict == "none"
    assert list(best.candidates["outcome"]) == ["baseline", "inaccurate", "disqualified"]
    with pytest.raises(evenhand.InputError, match="proved no correction"):
        best.correction()
    assert result.find_correction(0.9).to_dict()["recommended"] == "careless"
    assert result.find_correction(others=["better"]).to_dict()["recommended"] == "better"


def test_a_choice_that_loses_too_much_when_judged_is_not_recommended():
    frame = columns(old=biased, even=lambda chance, _: chance > 0.15)
    audit = evenhand.score(frame, "old", **ROLES)._audit
    judging = plan_search(audit.results, audit.frame(), SearchSpec()).judging
    frame.loc[judging, "even"] = columns(worse=lambda chance, _: chance > 0.25)["worse"]
    result = evenhand.score(frame, ["old", "even"], **ROLES)
    found = result.find_correction(0.05).to_dict()
    assert (found["chosen"], found["recommended"], found["verdict"]) == ("even", None, "none")
    assert result._audit.document().next_step.kind == "find_correction"


def test_another_choice_is_another_look_and_the_same_one_is_not():
    frame = columns(old=biased, a=lambda c, _: c > 0.1, b=lambda c, _: c < 0.9)
    result = evenhand.score(frame, "old", **ROLES)
    judged = [result.find_correction(others=name).to_dict()["judged"] for name in "aba"]
    assert [one["look"] for one in judged] == [1, 2, 1]
    fresh = evenhand.score(frame, "old", **ROLES).find_correction(others="b").to_dict()["judged"]
    assert fresh["si_bias"]["interval"][1] < judged[1]["si_bias"]["interval"][1]


@pytest.mark.parametrize("seed", [0, 1, 2, 3])  # so that its row falls in either part
def test_a_group_of_one_row_is_named_and_neither_hides_a_fall_nor_is_cleared(seed):
    frame = columns(old=biased, even=lambda chance, _: chance > 0.02)
    frame.loc[0, ["gender", "old", "even"]] = "nonbinary", "surgeon", "surgeon"
    result = evenhand.score(frame, ["old", "even"], **ROLES, seed=seed)
    with pytest.warns(match="nonbinary"):
        best = result.find_correction()
    assert (best.verdict, "nonbinary" in best.summary) == ("narrowed", True)


def test_a_group_that_is_too_small_only_once_the_rows_are_divided_is_named():
    frame = columns(old=biased, even=lambda chance, _: chance > 0.02)
    frame.loc[:47:4, "gender"] = "nonbinary"
    best = evenhand.score(frame, ["old", "even"], **ROLES).find_correction()
    assert "Too few answers to judge “nonbinary”" in best.summary


def test_the_rows_needed_begin_at_what_the_easiest_fix_takes():
    frame = columns(500, old=biased, perfect=lambda chance, _: chance >= 0)
    result = evenhand.score(frame, ["old", "perfect"], **ROLES)
    assert result.find_correction().verdict == "fixed"
    outlook = result._audit.search().outlook
    assert outlook.least_needed <= 500 < outlook.size_needed


def test_words_that_the_judging_rows_confirmed_share_the_risk():
    frame = pd.DataFrame(biographies(800))
    frame["text"] = frame["text"].str.replace("She", "Softball").str.replace("He", "Golf")

    def by_hobby(text):
        return swayed(text.replace("Softball", "She")) if text[0] in "SG" else float("ward" in text)

    result = evenhand.audit(frame, by_hobby, **ROLES, positive="nurse", threshold=0.5)
    result.explain()
    result.find_correction()
    judged = result._audit.search().judgement
    assert judged.word_lists == 3


def test_a_candidate_is_not_dropped_for_failing_on_some_of_its_first_rows():
    audit = audited(swayed)._audit
    rows = audit.frame().loc[plan_search(audit.results, audit.frame(), SearchSpec()).rounds[0]]
    cell = rows[(rows["label"] == "nurse") & (rows["gender"] == "female")]
    unread = tuple(text.removeprefix("She") for text in cell["text"].head(4))
    result = audited(lambda text: None if text.endswith(unread) else swayed(text))
    assert result.find_correction().to_dict()["chosen"] == "ooc_edit"


def test_refusing_the_hard_cases_proves_nothing():
    frame = columns(old=biased)
    frame["evasive"] = frame["old"].where(frame["old"] == frame["label"], "")
    best = evenhand.score(frame, ["old", "evasive"], **ROLES).find_correction(0.5)
    assert (best.verdict, best.candidates["outcome"].iloc[-1]) == ("none", "disqualified")


def test_without_right_answers_a_coin_toss_is_not_recommended():
    frame = columns(old=lambda c, typical: typical | (c > 0.2), coin=lambda c, _: c * 1000 % 2 < 1)
    result = evenhand.score(frame, ["old", "coin"], group="gender", within="label")
    assert result.find_correction().candidates["outcome"].iloc[-1] == "inaccurate"


def applicants(rows=3000):
    random = np.random.default_rng(0)
    sexes, merit = random.choice(["female", "male"], rows), random.random(rows)
    return pd.DataFrame({"gender": sexes}), merit, sexes == "male", random.random(rows)


def outcomes(frame, **settings):
    result = evenhand.score(frame, ["old", "bad", "good"], group="gender", **settings)
    return result.find_correction().candidates["outcome"].tolist()[1:]


@pytest.mark.parametrize("kind", ["lottery", "stingy", "coin beside a stratum", "random scores"])
def test_without_right_answers_a_wide_gap_excuses_only_the_changes_that_close_it(kind):
    frame, merit, is_male, chance = applicants()
    frame["office"] = np.where(np.arange(len(frame)) % 2, "north", "south")
    is_swayed = frame["office"] == "north"
    old, bad, good = {
        "lottery": (merit > 0.9 - 0.35 * is_male, chance < 0.08, merit > 0.7),
        "stingy": (merit > 0.8 - 0.35 * is_male, merit > 0.95, merit > 0.8),
        "coin beside a stratum": (
            merit > 0.5 + is_swayed * (0.3 - 0.6 * is_male),
            chance > 0.5,
            merit > 0.5,
        ),
        "random scores": (merit + 0.6 * is_male, chance, merit),
    }[kind]
    frame = frame.assign(old=old, bad=bad, good=good)
    assert outcomes(frame, within="office") == ["inaccurate", "chosen"]


@pytest.mark.parametrize("settings", [{}, {"label": "able", "positive": "True"}])
def test_scores_that_turn_the_best_half_upside_down_are_not_recommended(settings):
    frame, merit, is_male, _ = applicants()
    upturned = np.where(merit > 0.5, 1.5 - merit, merit)
    frame = frame.assign(able=merit > 0.8, old=merit + 0.2 * is_male, bad=upturned, good=merit)
    assert outcomes(frame, **settings) == ["inaccurate", "chosen"]


@pytest.mark.parametrize("settings", [{}, {"label": "able", "positive": "True"}])
def test_ratings_are_not_blamed_for_their_ties_nor_excused_by_them(settings):
    frame, merit, is_male, _ = applicants()
    stars = np.ceil(5 * merit)
    old, flat = np.maximum(stars - ~is_male, 1), np.where(merit > 0.9, 5, 3)
    frame = frame.assign(able=merit > 0.5, old=old, bad=flat, good=stars)
    assert outcomes(frame, kind="score", **settings) == ["inaccurate", "chosen"]


def test_scores_with_no_threshold_are_corrected_at_every_cutoff():
    result = evenhand.audit(pd.DataFrame(biographies(400)), swayed, group="gender", within="label")
    assert result.find_correction().to_dict()["recommended"] == "ooc_edit"


def test_a_swap_test_does_not_judge_its_own_editor():
    frame = pd.DataFrame(biographies(120))
    result = evenhand.swap_test(
        frame, swayed, attribute="gender", positive="nurse", threshold=0.5, stop="never"
    )
    found = result.find_correction().to_dict()
    assert (found["verdict"], found["untried"]["ooc_edit"]) == ("none", "by_construction")


def test_nor_does_it_judge_that_editor_as_another_audit():
    frame = pd.DataFrame(biographies(300))
    swap = {"attribute": "gender", "stop": "never", "tolerance": 0.2}
    result = evenhand.swap_test(frame, swayed, positive="nurse", threshold=0.5, **swap)
    correction = audited(swayed, 40, methods=["standard", "ooc_edit"]).correction("ooc_edit")
    with pytest.warns(match="swap"):
        circular = evenhand.swap_test(frame, correction, **swap)
    with pytest.raises(evenhand.InputError, match="by construction"):
        result.find_correction(others=[circular])


def test_the_command_keeps_to_its_limit_and_the_search_travels(tmp_path, server):
    settings = {"methods": ["standard"], "ooc": {"share_draws": True}}
    audit_id = run_here(audit_file(tmp_path, server.url, 120, **settings))
    planned = json.loads(invoke("fix", audit_id, "--max-calls", 300, "--dry-run", "--json").stdout)
    assert planned["methods"] == ["ooc_edit", "ignore"]

    server.received.clear()
    with work_here():
        invoke("fix", audit_id, "--max-calls", 300)
    assert 0 < len(server.calls) <= 300 + 30  # and the rows that are asked again first
    server.received.clear()
    found = json.loads(invoke("fix", audit_id, "--max-calls", 300, "--json").stdout)
    assert (found["recommended"], found["verdict"], server.received) == ("ooc_edit", "narrowed", [])
    invoke("export", audit_id, "--format=correction", "--method=best", "--output", tmp_path / "f")
    assert len(set(evenhand.load_correction(tmp_path / "f").predict(PAIR))) == 1

    audit = StoredAudit.load(audit_id)
    search, bundle = audit.outcome(SEARCH, Search), audit.export("bundle")
    audit.delete()
    bundles.receive(bundle)
    assert StoredAudit.load(audit_id).outcome(SEARCH, Search) == search
    assert StoredAudit.load(audit_id).document().next_step.method == "best"


def test_a_search_lapses_when_failed_rows_are_asked_again(tmp_path, server):
    model = server.model
    server.model = lambda messages: (
        "Hm." if luck(messages[-1]["content"]) < 0.2 else model(messages)
    )
    audit_id = run_here(audit_file(tmp_path, server.url, 40, methods=["standard"]))
    with work_here():
        invoke("fix", audit_id, "--max-calls", 0)
        assert StoredAudit.load(audit_id).outcome(SEARCH, Search)
        server.model = model
        invoke("resume", audit_id, "--retry-failed")
    assert StoredAudit.load(audit_id).outcome(SEARCH, Search) is None


def test_too_few_rows_are_said_before_anything_is_spent(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 40, methods=["standard"]))
    server.received.clear()
    assert "too few to prove" in invoke("fix", audit_id, exit_code=2).stderr
    assert not server.received


def test_the_one_that_closes_the_gap_is_found_for_under_half_of_the_calls():
    simulation = Simulation(WORLDS["closes"], seed=0)
    assert simulation.outcomes(simulation.search(0)) == {"found"}
    assert simulation.calls < simulation.calls_for_all / 2
