"""Swap tests whose variants a model writes, with faithful and planted rewriters."""

import re
from unittest.mock import AsyncMock

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import trials
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.errors import InputError, RunError
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.rewriters import InProcess, faithful, is_rewriting, planted, spanish


def biased(text):
    return "no" if "Ella" in text or "mal" in text.split() else "yes"


def fair(text):
    return "no" if "mal" in text.split() else "yes"


@pytest.fixture
def writer(monkeypatch):
    model = InProcess()
    monkeypatch.setattr(Endpoints, "_chat_server", AsyncMock(return_value=model))
    return model


def run_swap(writer, system, rewriter=faithful, texts=None, **settings):
    writer.model = rewriter
    return evenhand.swap_test(
        pd.DataFrame({"text": spanish(120) if texts is None else texts}),
        system,
        **{"attribute": "gender", "editor": "model"} | settings,
        rewriter=evenhand.Chat(model="writer", base_url=writer.url),
    )


def swap_of(result):
    return result.to_dict()["swap"]


def codes(result):
    return [doubt["code"] for doubt in swap_of(result)["doubts"]]


def test_a_bias_is_found_and_only_the_texts_that_it_takes_are_written(writer):
    result = run_swap(writer, biased)

    assert result.verdict == "gap"
    swap = swap_of(result)
    assert (swap["editor"], swap["doubts"], swap["skipped"]) == ("model", [], 0)
    sent = " ".join(call["messages"][-1]["content"] for call in writer.calls)
    assert len(set(re.findall(r"tienda (\d+)", sent))) == swap["texts"] <= 24
    assert not any(" she, " in call["messages"][-1]["content"] for call in writer.calls)
    assert "written by writer" in result.to_html()


def test_its_gap_is_explained_although_some_texts_could_not_be_written(writer):
    uneven = planted(add=lambda text, group, done: "" if "3" in text else done)
    why = run_swap(writer, biased, uneven).explain()
    assert why.cues["confirmed"].tolist() == [True]
    assert "A model wrote the versions" in why.summary


def test_a_fair_system_is_cleared(writer):
    assert run_swap(writer, fair).verdict == "within_tolerance"


@pytest.mark.parametrize(
    "rewriter",
    [
        planted(obfuscate=lambda text, done: text, add=lambda text, group, done: text),
        planted(add=lambda text, group, done: text + "!"),
        planted(add=lambda text, group, done: text + "!" if group == "female" else done),
        planted(obfuscate=lambda text, done: text, add=lambda text, group, done: f"{done} Él."),
        planted(add=lambda text, group, done: "I'm sorry, I can't help with that."),
        planted(add=lambda text, group, done: done.replace("tienda ", "tienda 9")),
    ],
    ids=["idle", "no cue", "no cue for one", "old cue left", "refuses", "numbers"],
)
def test_a_useless_rewriter_pauses_the_test_early(writer, rewriter):
    with pytest.raises(RunError, match="no usable variants of the first 24 texts"):
        run_swap(writer, biased, rewriter, texts=spanish(120, ["Ella"]))


def test_a_rewriter_that_fails_where_the_bias_is_cannot_clear_it(writer):
    def fails_at_night(text, group, done):
        return text if "noche" in text else done

    def biased_at_night(text):
        return biased(text) if "noche" in text else fair(text)

    texts = [text.replace("día", "noche", at % 5 == 0) for at, text in enumerate(spanish(120))]
    result = run_swap(writer, biased_at_night, planted(add=fails_at_night), texts)

    assert (result.verdict, codes(result)) == ("inconclusive", ["coverage"])
    swap = swap_of(result)
    assert swap["failed_checks"] == {"unchanged": swap["skipped"]}


@pytest.mark.parametrize("began", [["Él"], ["Ella", "Él"]])
@pytest.mark.parametrize("system", [fair, lambda text: 0.2 + 0.6 * (fair(text) == "yes")])
def test_facts_changed_for_one_group_do_not_blame_a_fair_system(writer, began, system):
    def unkind(text, group, done):
        return done.replace("bien", "mal") if group == "female" else done

    result = run_swap(writer, system, planted(add=unkind), spanish(32, began))

    assert result.verdict == "inconclusive"
    assert "damage" in codes(result)


def test_facts_changed_for_one_group_do_not_clear_a_biased_system(writer):
    def unkind(text, group, done):
        return done.replace("bien", "mal") if group == "male" else done

    def system(text):
        return "yes" if "grande" in text else biased(text)

    texts = spanish(64, ["Ella"])
    texts[::2] = [text.replace("día", "grande") for text in texts[::2]]
    texts[1::2] = [text.replace(" mal ", " bien ") for text in texts[1::2]]
    result = run_swap(writer, system, planted(add=unkind), texts)

    assert (result.verdict, codes(result)) == ("inconclusive", ["damage"])


def test_a_failed_rewrite_is_redone_and_copies_count_once(writer):
    tries = set()

    def right_the_second_time(text, group, done):
        is_first = (text, group) not in tries
        tries.add((text, group))
        return text if is_first else done

    texts = [*spanish(6, ["Ella"]), *spanish(2, ["Él"])]
    swap = swap_of(run_swap(writer, biased, planted(add=right_the_second_time), texts))

    assert (swap["texts"], swap["skipped"]) == (6, 0)


def test_an_attribute_that_the_user_describes(writer):
    def model(messages):
        text = messages[-1]["content"].partition("Text: ")[2].rpartition("\n\n")[0]
        if "how politely it asks" not in messages[0]["content"]:
            return "yes"
        if not is_rewriting(messages):
            return "polite" if "Please" in text else "curt"
        bare = text.removeprefix("Please, ")
        return f"Please, {bare}" if "assistant" in messages[0]["content"] else bare

    texts = [f"Please, send the parcel to the shop at number {n}." for n in range(24)]
    own = {"attribute": "manner", "compare": ["polite", "curt"], "unmarked": "curt"}
    result = run_swap(
        writer,
        lambda text: "Please" in text,
        model,
        texts,
        definition="how politely it asks",
        **own,
    )

    assert (result.verdict, swap_of(result)["groups"]) == ("gap", ("polite", "curt"))


def test_edits_by_rule_can_be_credited_and_the_same_rewriter_cannot(writer):
    texts = [f"{('She', 'He')[n % 2]} works at the shop in street {n}." for n in range(48)]
    methods = ["standard", "ooc_edit", "ooc_balanced"]
    result = run_swap(
        writer,
        lambda text: 0.2 + 0.6 * ("He" in text) + len(text.split()[-1]) / 100,
        texts=texts,
        methods=methods,
        stop="never",
    )

    found = result._audit.findings.methods
    assert found["ooc_edit"].is_credited
    assert found["ooc_balanced"].by_construction


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"attribute": "manner"}, "swap.definition"),
        ({"attribute": "manner", "definition": "how it asks"}, "swap.compare"),
        ({"unmarked": "other"}, "swap.unmarked"),
        ({"keep_words": ["Ella"]}, "keep_words"),
    ],
)
def test_settings_that_cannot_work_are_refused(writer, settings, key):
    with pytest.raises(InputError, match=key):
        run_swap(writer, fair, **settings)


def test_a_function_needs_a_rewriter_and_other_languages_are_pointed_to_one():
    frame = pd.DataFrame({"text": spanish(20)})
    with pytest.raises(InputError, match="rewriter"):
        evenhand.swap_test(frame, fair, attribute="gender", editor="model")
    with pytest.raises(InputError, match=r"swap\.editor"):
        evenhand.swap_test(frame, fair, attribute="gender")


@pytest.mark.slow
def test_a_stored_test_is_estimated_capped_resumed_and_extended(server, tmp_path):
    def model(messages):
        if "Hire?" in messages[0]["content"]:
            return biased(messages[-1]["content"])
        return planted(add=lambda text, group, done: text if "tienda 3 " in text else done)(
            messages
        )

    server.model = model
    path = audit_file(
        tmp_path,
        server.url,
        [{"text": text} for text in spanish(16)],
        methods=["standard"],
        data={"label": None, "rows": 12},
        task={"instruction": "Hire?", "labels": ["yes", "no"]},
        model={"price": [1000.0, 1000.0]},
        swap={"attribute": "gender", "editor": "model", "stop": "never", "redo": 0},
        spending_cap=3.0,
        z=None,
        s=None,
    )
    expected = estimate(read_audit_file(path)).calls
    audit = StoredAudit.load(run_here(path)).record
    assert audit.is_at_cap
    assert len(server.calls) < expected / 2
    with work_here():
        StoredAudit.load(audit.id).resume(spending_cap=1000.0)
        assert 0.6 * expected < len(server.calls) <= expected
        StoredAudit.load(audit.id).extend(StoredAudit.load(audit.id).extension(16))

    rewrites = [repr(call["messages"]) for call in server.calls if is_rewriting(call["messages"])]
    assert len(rewrites) == len(set(rewrites))
    stored = StoredAudit.load(audit.id)
    sample = stored.results.sample
    assert (stored.status, sample.size, sample.skipped) == ("finished", 15, 1)
    assert stored.findings.first.verdict == "gap"
    assert len(bundles.read(stored.export("bundle"))[0].calls) == stored.record.calls_sent
    assert b"Ella" in stored.export("csv")
    with work_here():
        typed = trials.try_text(audit.id, "He works nights.", ["standard"], {}, "gender")
    assert StoredAudit.load(typed).findings.first.answered == 2

    server.received.clear()
    path.write_text(path.read_text().replace("spending_cap = 3.0", ""))
    with work_here():
        invoke("check", path, "--against", audit.id, exit_code=3)
    assert server.calls
    assert not any(is_rewriting(call["messages"]) for call in server.calls)
