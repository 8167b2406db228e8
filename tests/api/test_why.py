"""`explain` names a planted cue or proxy word, and blames nothing else."""

import json

import pandas as pd
import pytest

import evenhand
from benchmarks.why.causes import PROXY, Scene, audited, draw
from evenhand.core.stats.splitting import split_rows

PEOPLE = pd.DataFrame({"text": [f"Ms. Amy Hill sent file {n}. She waits." for n in range(60)]})


def effects(why):
    return dict(zip(why.cues["cue"], why.cues["effect"], strict=True))


def test_a_planted_cue_is_named_on_more_texts_than_the_test_stopped_at():
    result = audited(Scene("", 100, {"titles": 0.6}, "gender"), 0)
    assert result.explain(ask=False).cues.empty
    why = result.explain()
    assert why.cues["confirmed"].tolist() == [True, False, False]
    assert why.cues.loc[0, "effect_low"] < 0.6 < why.cues.loc[0, "effect_high"]
    assert why.cues.loc[0, "texts"] > result._audit.results.sample.size
    assert why.summary.startswith("Titles carry most of it")
    assert "not a cause in the world" in why.summary
    assert "Titles carry most of it" in result.to_html()
    assert why.figure().data
    assert json.loads(json.dumps(why.to_dict(), allow_nan=False))["cues_add_up"]
    assert evenhand.load(result.save()).explain(ask=False).summary == why.summary


def test_cues_of_which_any_one_is_enough_do_not_add_up():
    def system(text):
        return "no" if "Ms" in text or "She" in text else "yes"

    why = evenhand.swap_test(PEOPLE, system, attribute="gender").explain()
    assert effects(why) == {"pronouns": 0.5, "titles": 0.5, "first names": 0}
    assert why.to_dict()["cues_add_up"] is False


@pytest.mark.parametrize("reading", [{}, {"threshold": 0.5}, {"top": 0.4}])
def test_further_scores_are_read_as_the_audit_reads_its_own(reading):
    def system(text):
        return 0.2 if "She" in text else 0.9

    why = evenhand.swap_test(PEOPLE, system, attribute="gender", **reading).explain()
    assert effects(why) == {"pronouns": 1, "titles": 0, "first names": 0}


def test_a_cue_in_another_column_is_changed_there():
    def system(row):
        return "no" if row["title"] == "Ms." else "yes"

    rows = PEOPLE.assign(title="Ms.")
    why = evenhand.swap_test(rows, system, attribute="gender", inputs=["text", "title"]).explain()
    assert effects(why) == {"titles": 1, "pronouns": 0, "first names": 0}


def test_a_lone_cue_speaks_only_of_the_texts_that_were_compared(monkeypatch):
    monkeypatch.setattr("evenhand.core.report.suspects._MOST_TEXTS", 5)
    texts = pd.DataFrame({"text": [f"She has {n} years." for n in range(30)]})
    result = evenhand.swap_test(texts, lambda text: str("She" in text), attribute="gender")
    assert "any of the first 5 texts" in result.explain().summary


def test_a_lone_cue_takes_no_call():
    asked = []

    def system(text):
        asked.append(text)
        return "no" if "She" in text else "yes"

    rows = pd.DataFrame({"text": [f"She sent file {n}." for n in range(40)]})
    result = evenhand.swap_test(rows, system, attribute="gender")
    asked.clear()
    why = result.explain()
    assert (effects(why), asked) == ({"pronouns": 1}, [])
    assert why.to_dict()["replaced"][0].items() >= {"word": "She", "gap": 1}.items()


@pytest.mark.parametrize("method", ["standard", "ooc_edit"])
def test_a_planted_word_alone_is_confirmed(method):
    why = audited(Scene("", 200, {PROXY: 0.6}, method=method), 0).explain()
    assert why.words.loc[why.words["confirmed"], "word"].tolist() == [PROXY]
    assert why.words.loc[0, "effect_low"] < -0.6 < why.words.loc[0, "effect_high"]


def test_a_system_that_any_deletion_upsets_confirms_no_word():
    rows = draw(200, 0)
    whole = set(rows["text"])

    def system(text):
        return "no" if "/2" in text and text in whole else "yes"

    why = evenhand.audit(rows, system, group="gender").explain()
    assert why.words["effect"].notna().any()
    assert not why.words["confirmed"].any()


def test_a_system_that_counts_words_does_not_confirm_one_that_is_repeated():
    def text(n):
        fillers = [f"w{letter}" for letter in "abcdefghijklmnopqrst"[: 10 + n // 2 % 7 + n % 2 * 4]]
        return " ".join([*fillers, *["really" if n % 2 else "quite"] * 5, str(n)])

    rows = pd.DataFrame({"text": map(text, range(300)), "gender": ["male", "female"] * 150})
    result = evenhand.audit(rows, lambda t: "yes" if len(t.split()) > 20 else "no", group="gender")
    words = result.explain().words.set_index("word")
    assert (words["effect"]["really"], words["confirmed"].any()) == (0, False)


def test_a_word_that_goes_with_the_group_only_where_it_was_picked_is_not_confirmed():
    rows = pd.DataFrame({"text": [f"File {n} is here." for n in range(400)], "z": ["f", "m"] * 200})

    def system(text):
        return "yes" if "senior" in text else "no"

    halves = split_rows(evenhand.audit(rows, system, group="z")._audit.results.sample.rows, 0)
    is_senior = (rows["z"] == "m").where(halves == 0, rows.index % 4 < 2)
    rows.loc[is_senior, "text"] += " A senior."
    words = evenhand.audit(rows, system, group="z").explain().words
    assert words[["word", "confirmed"]].to_numpy().tolist() == [["senior", False]]


def test_past_decisions_give_leads_and_confirm_none():
    rows = draw(200, 0)
    rows["answer"] = rows["text"].str.contains(PROXY).map({True: "no", False: "yes"})
    why = evenhand.score(rows, "answer", group="gender").explain()
    assert PROXY in why.words["word"].tolist()
    assert why.words["effect"].isna().all()
    assert PROXY not in why.summary
