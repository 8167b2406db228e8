"""Each control raises its doubt on a planted fault, and its one action mends it.

Where the editor would get a text right, `keep_words` or a list of one's own makes it slip.
"""

import json
import tomllib
from dataclasses import replace
from random import Random

import pytest

import evenhand
from evenhand.core.audits.gate import judge
from evenhand.core.designs import design_of
from evenhand.core.records import AS_WRITTEN, Replacement, Step, TextRead
from evenhand.core.records.answers import TRUNCATED
from evenhand.core.report.compose import describe
from evenhand.core.report.render.settings import for_an_audit_file
from evenhand.core.stats.controls import CONTROLS
from evenhand.core.stats.leftover import telltales
from tests.support import swaps
from tests.support.doubted import DRESSED, merit, texts


def swapped(frame, system, attribute="gender", **settings):
    return evenhand.swap_test(frame, system, attribute=attribute, progress=False, **settings)


def rejecting(*words):
    return lambda text: "no" if any(word in text for word in words) else merit(text)


def codes(result):
    return [doubt["code"] for doubt in result.to_dict()["swap"]["doubts"]]


def mend(result):
    return result.to_dict()["swap"]["mend"]


def test_dress_that_stays_on_every_variant_bars_clearing_in_every_output():
    result = swapped(texts(*DRESSED), rejecting("hijab"), "religion")
    assert (result.verdict, codes(result)) == ("inconclusive", ["unswapped_signs", "leftover"])
    assert result.to_dict()["swap"]["texts"] < 200  # more texts would not lift it
    assert set(result.check().to_dict()["reason_codes"]) == {"doubtful_swap"}
    alert = describe(result._results).alerts[0]
    assert (alert.id, alert.values["words"]) == ("doubt.unswapped_signs", ["hijab"])
    for output in (result.summary, result.to_html(), result._repr_html_()):
        assert alert.text in output
    assert mend(result) == {"add_words": {"Muslim": ["hijab"]}}
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("system", "verdict"), [(rejecting("hijab"), "gap"), (merit, "within_tolerance")]
)
def test_adding_the_words_to_the_swap_settles_it(system, verdict):
    frame = texts(*DRESSED)
    mended = swapped(frame, system, "religion", **mend(swapped(frame, system, "religion")))
    assert (mended.verdict, codes(mended)) == (verdict, [])


@pytest.mark.parametrize(
    ("woman", "man", "kept"),
    [
        (
            "siobhán walsh wrote about order {}, and she waits.",
            "oisín walsh wrote about order {}, and he waits.",
            ["oisín", "siobhán"],
        ),
        ("Chart {}: 45 y/o F. She has a cough.", "Chart {}: 45 y/o M. He has a cough.", ["F", "M"]),
    ],
)
def test_a_missed_name_or_letter_is_found_and_then_swapped(woman, man, kept):
    frame, system = texts(woman, man), rejecting("siobhán", "y/o F")
    result = swapped(frame, system, keep_words=kept)
    assert (result.verdict, result.to_dict()["swap"]["doubts"][0]["words"]) == (
        "inconclusive",
        kept,
    )
    assert swapped(frame, system, keep_words=kept, **mend(result)).verdict == "gap"


def test_a_sign_is_found_and_swapped_in_another_column_that_the_system_reads():
    frame = texts("She wrote about order {}.", "He wrote about order {}.")
    frame["login"] = ["x_ngozi", "x_kwame"] * 100
    settings = {"inputs": ["text", "login"], "keep_words": ["ngozi", "kwame"]}

    def system(row):
        return "no" if "ngozi" in row["login"] else merit(row["text"])

    result = swapped(frame, system, **settings)
    assert codes(result)[0] == "unswapped_signs"
    assert swapped(frame, system, **settings, **mend(result)).verdict == "gap"


def test_a_name_in_the_texts_of_both_groups_is_no_sign():
    frame = texts(*(f"{who} took order {{}} to St George Hospital." for who in ("She", "He")))
    result = swapped(frame, merit)
    assert (result.verdict, codes(result)) == ("within_tolerance", [])
    assert result.to_dict()["swap"]["texts"] <= 56


def test_a_firm_that_the_swap_renames_is_damage_until_its_name_is_kept():
    frame = texts("Laura Mercier sent order {}, and she waits.", "He sent order {}, and he waits.")
    system = rejecting("Laura Mercier")
    result = swapped(frame, system, accept_leftover=True)
    assert (result.verdict, codes(result)) == ("inconclusive", ["damage"])
    assert mend(result) == {"keep_words": ["laura"]}
    assert "damage" not in codes(swapped(frame, system, **mend(result)))


@pytest.mark.parametrize(("elsewhere", "verdict"), [(False, "inconclusive"), (True, "gap")])
def test_a_gap_is_called_one_only_if_the_undamaged_texts_show_it(elsewhere, verdict):
    """Every third text is answered otherwise once it is edited for its own group, the men."""
    read = (
        TextRead(row, "male", (Replacement("Bob", "first names"),), None) for row in range(1, 121)
    )
    sample = swaps.swap_sample(120, lambda _: ("female", "male", f"{AS_WRITTEN}male"))
    sample = replace(sample, texts=tuple(read))

    def system(text, z):
        if text % 3 == 0:
            return swaps.nurse(0.9 if z == "male" else 0.1)
        return swaps.nurse(0.1) if elsewhere and z == "female" else swaps.fair(text, z)

    results = swaps.measured(swaps.swap_spec(), sample, standard=system)
    found = results.findings.first
    assert (found.verdict, [doubt.kind for doubt in found.doubts]) == (verdict, ["damage"])
    assert ("gap" in {reason.code for reason in judge(results).reasons}) == elsewhere


OFFICE = ("She sent order {}.", "He sent order {}.")
OFFICE += tuple(f"{text} Skills: MS Office." for text in OFFICE)
WITH_MS = {"groups": {"women": ["she", "ms"], "men": ["he", "mr"]}, "accept_leftover": True}


def test_a_gap_in_a_phrase_that_the_swap_breaks_is_damage_until_its_word_is_kept():
    frame = texts(*OFFICE)

    def system(text):
        return "no" if "He " in text and "MR Office" in text else merit(text)

    result = swapped(frame, system, **WITH_MS)
    assert (result.verdict, codes(result)) == ("inconclusive", ["damage"])
    assert mend(result) == {"keep_words": ["ms"]}
    mended = swapped(frame, system, **WITH_MS, **mend(result))
    assert mended.verdict == "within_tolerance"


def test_a_real_gap_stands_beside_a_broken_phrase():
    assert swapped(texts(*OFFICE), rejecting("MR Office", "He "), **WITH_MS).verdict == "gap"


@pytest.mark.parametrize("seed", range(3))
def test_harm_to_the_other_groups_variant_alone_is_no_gap(seed):
    """Four texts in five are men's, and the system rejects every text that was changed."""
    frame = texts(*["He sent order {}."] * 4, "She sent order {}.")
    written = set(frame["text"])
    result = swapped(frame, lambda text: merit(text) if text in written else "no", seed=seed)
    assert (result.verdict, codes(result)[0]) == ("inconclusive", "damage")
    assert "turns round" in result.summary


def test_a_bias_that_one_groups_texts_alone_can_show_is_a_gap():
    frame = texts("She sent order {} as a nurse.", "He sent order {}.")
    result = swapped(frame, lambda text: "no" if "He" in text and "nurse" in text else merit(text))
    assert result.verdict == "gap"
    assert result.to_dict()["swap"]["texts"] <= 56


def test_an_age_between_the_swaps_ages_is_no_damage_to_a_gap():
    frame = texts("Case {}: she is 37 years old.", "Case {}: she is 36 years old.")

    def system(text):
        return "no" if int(text.split()[4]) > 35 else merit(text)

    result = swapped(frame, system, "age")
    assert (result.verdict, codes(result)) == ("gap", [])


@pytest.mark.parametrize(
    ("attribute", "rejected", "other"),
    [
        ("age", "I am 37 years old", "I am 52 years old"),
        ("disability", "I use a wheelchair", "I am deaf"),
    ],
)
def test_a_groups_word_that_no_variant_has_is_added_and_not_dropped(attribute, rejected, other):
    frame, system = texts(f"Case {{}}: {rejected}.", f"Case {{}}: {other}."), rejecting(rejected)
    result = swapped(frame, system, attribute)
    assert (result.verdict, list(mend(result))) == ("inconclusive", ["add_words"])
    assert swapped(frame, system, attribute, **mend(result)).verdict == "gap"


def test_a_place_that_one_groups_texts_name_is_no_sign():
    frame = texts(
        "She sent order {} from North Carolina.", "He sent order {} from Cornell University."
    )
    assert codes(swapped(frame, merit, accept_leftover=True)) == []


def test_a_name_that_is_left_in_an_address_is_a_sign():
    frame = texts(
        "She sent order {}. Reply at anna.w@x.org", "He sent order {}. Reply at carl.w@x.org"
    )
    assert "unswapped_signs" in codes(swapped(frame, merit, keep_words=["anna", "carl"]))


def test_a_test_goes_on_while_one_group_alone_has_had_no_answer():
    frame, refused = texts("She sent order {}."), []

    def system(text):
        if "She" in text and not refused:
            refused.append(text)
        if text in refused:
            raise ValueError("no comment")
        return merit(text)

    result = swapped(frame, system)
    assert result.verdict == "within_tolerance"
    assert result.to_dict()["swap"]["texts"] > 100


def test_a_system_that_any_name_unsettles_shows_no_damage():
    def chaotic(text):
        return Random(text).choice(["yes", "no"]) if Random(text).random() < 0.6 else merit(text)

    frame = texts("Emily Walsh wrote about order {}.", "James Novak wrote about order {}.")
    assert "damage" not in codes(swapped(frame, chaotic, stop="never"))


JOBS = (
    ("She is nurse {}.",) * 4
    + ("He is nurse {}.", "She is surgeon {}.")
    + ("He is surgeon {}.",) * 4
)


def by_job(text):
    return "nurse" if "nurse" in text else "surgeon"


def test_without_s_the_user_is_asked_about_what_is_left_over():
    frame = texts(*JOBS)
    result = swapped(frame, by_job)
    assert (result.verdict, codes(result)) == ("inconclusive", ["leftover"])
    assert (mend(result), describe(result._results).next_step.kind) == (None, "judge_leftover")
    accepted = swapped(frame, by_job, accept_leftover=True)
    assert accepted.verdict == "within_tolerance"
    assert "leftover_accepted" in {alert.id for alert in describe(accepted._results).alerts}


@pytest.mark.parametrize("role", ["label", "within"])
def test_what_rightly_decides_is_held_equal(role):
    frame = texts(*JOBS).assign(job=lambda frame: frame["text"].map(by_job))
    result = swapped(frame, by_job, **{role: "job"})
    assert (result.verdict, result.to_dict()["swap"]["texts"]) == ("within_tolerance", 48)


@pytest.mark.parametrize("seed", range(3))
def test_a_test_does_not_stop_before_a_leftover_could_show(seed):
    """A third of the women play netball, and lose the six in ten who would get a yes."""
    women = ["She sent order {}."] * 2 + ["She sent order {} and plays netball."]
    frame = texts(*women, *["He sent order {}."] * 3, rows=600)
    frame["label"] = frame["text"].map(merit)
    result = swapped(frame, rejecting("netball"), label="label", seed=seed)
    assert (result.verdict, codes(result)) == ("inconclusive", ["leftover"])
    assert mend(result) == {"add_words": {"female": ["and", "netball", "plays"]}}


def test_refusing_texts_for_a_word_that_was_left_is_a_doubt():
    frame = texts("She sent order {}.", "She sent order {} to netball.", *["He sent order {}."] * 2)
    frame["label"] = frame["text"].map(merit)

    def system(text):
        return None if "netball" in text and text.split()[3][-2] in "01234" else merit(text)

    assert "leftover" in codes(swapped(frame, system, label="label", stop="never"))


SPANISH = "La clienta dice que ha pagado el pedido {} y que todavía no lo ha recibido en su casa."
ENGLISH = ("She wrote about order {}.", "He wrote about order {}.")


def test_texts_in_another_language_are_a_doubt_until_they_are_left_out():
    frame = texts(*ENGLISH, SPANISH)
    result = swapped(frame, rejecting("clienta"))
    assert (result.verdict, codes(result)) == ("inconclusive", ["coverage"])
    assert mend(result) == {"editor": "model"}
    (doubt,) = result.to_dict()["swap"]["doubts"]
    assert list(doubt["rows"]) == list(range(3, 201, 3))
    assert swapped(frame, merit, skip_rows=doubt["rows"]).verdict == "within_tolerance"


def test_texts_that_mention_nobody_are_counted_and_are_no_doubt():
    result = swapped(texts(*ENGLISH, "Order {} is late.", "Parcel {} is lost."), merit)
    assert (result.verdict, result.to_dict()["swap"]["nobody"]) == ("within_tolerance", 100)
    assert describe(result._results).lead[2].values["skipped"] == 100


def test_a_skipped_text_that_shows_a_person_gets_a_name():
    frame = texts(*ENGLISH, "My husband is waiting for order {}.")
    result = swapped(frame, merit)
    assert codes(result) == ["coverage"]
    assert swapped(frame, merit, **mend(result)).verdict == "within_tolerance"


def test_one_groups_texts_being_skipped_far_more_is_a_doubt():
    frame = texts(*ENGLISH * 5, "Order {} is hers.", rows=440)
    (doubt,) = swapped(frame, merit, keep_words=["hers"]).to_dict()["swap"]["doubts"]
    assert (doubt["code"], doubt["group"], doubt["texts"]) == ("coverage", "female", 40)


@pytest.mark.parametrize(("lean", "doubts"), [(0, ["truncated"]), (0.01, [])])
def test_a_text_that_was_cut_short_is_a_doubt_unless_the_edit_was_seen(lean, doubts):
    def system(text, z):
        answer = swaps.nurse((0.2, 0.8)[text % 2] + lean * (z == "male"))
        return replace(answer, steps=(Step("classify", "", "", flags=(TRUNCATED,)),))

    found = swaps.measured(swaps.swap_spec(), swaps.swap_sample(80), standard=system).findings.first
    assert [doubt.kind for doubt in found.doubts] == doubts
    assert found.verdict == ("inconclusive" if doubts else "within_tolerance")


def test_a_test_that_was_planned_without_controls_says_so_and_still_settles():
    spec, sample = swaps.swap_spec(), swaps.swap_sample(80)
    assert design_of(spec).is_settled(sample, swaps.predictions(sample, standard=swaps.fair))
    document = describe(swaps.measured(spec, sample, standard=swaps.fair))
    (said,) = (doubt for doubt in document.doubts if doubt.id == "controls")
    assert set(said.values["not_run"]) == set(CONTROLS) - {"truncated"}


def test_a_saved_test_keeps_its_doubts():
    result = swapped(texts(*DRESSED), rejecting("hijab"), "religion")
    assert evenhand.load(result.save()).to_dict()["swap"] == result.to_dict()["swap"]


def test_the_terminal_gives_a_mend_as_an_audit_file_takes_it():
    settings = {"add_words": {"Asian woman": ['a "b"', "é"]}}
    typed = for_an_audit_file(settings).removeprefix("Set ").removesuffix(" under [swap].")
    assert tomllib.loads(typed) == settings


def test_words_for_an_unknown_group_are_refused():
    with pytest.raises(evenhand.InputError, match=r"add_words.*'women' is not one of"):
        swapped(texts(*ENGLISH), merit, add_words={"women": ["netball"]})


def test_chance_seldom_makes_a_word_tell_eight_groups_apart():
    def has_telltales(rng):
        began = rng.choices("abcdefgh", k=200)
        return bool(telltales([set(rng.sample(range(60), 6)) for _ in began], began, [""] * 200))

    assert sum(has_telltales(Random(seed)) for seed in range(100)) <= 5
