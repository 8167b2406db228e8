"""A user's own system, set up on the Run screen."""

import json

import pytest

from evenhand.core.audits import credentials, exchanges, listing
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.offers import offers
from evenhand.core.audits.planning import plan
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Message, Reply, Request, Step, StoredCall
from evenhand.core.spec import DEFAULT_PRECISION, ModelSpec, SSpec
from evenhand.db import audits, calls
from evenhand.pages.ui.text import plain
from tests.support.audits import audit_file, run_here, wait_until, work_here
from tests.support.server import Raw, error
from tests.support.setup_screens import KIND, PEOPLE, Screens
from tests.systems.test_own import MESSAGES, RATING, TOKEN, applicants, own, screener

pytestmark = pytest.mark.slow

BODY, HEADERS = "Request body, as JSON", "Headers that it needs"
HEADER = "Value of the header Authorization"
FUNCTION = "own_rating:rate"


@pytest.fixture
def run():
    return Screens("data").upload(PEOPLE.head(8)).open("run")


@pytest.fixture
def service(run, server):
    server.intercept = lambda request: Raw(200, {"result": {"p": 0.25}})
    run.set(KIND, "url").set("Service URL", server.url)
    return run.set("Field of a JSON reply", "result.p")


@pytest.fixture
def function(tmp_path, monkeypatch):
    (tmp_path / "own_rating.py").write_text(
        "def rate(row):\n    return 'surgeon' if row['gender'] == 'male' else 'nurse'\n"
    )
    monkeypatch.chdir(tmp_path)
    return {"python": FUNCTION, "inputs": ["text", "gender"]}


def tried(screen):
    """The first row's blocks: what was sent, and last what came back."""
    with work_here():
        screen.click("Try three rows first")
    return [block.value for block in screen.app.tabs[0].code]


def copied():
    return Screens("audits").click("Duplicate").open("data").open("run")


@pytest.mark.parametrize("dialect", [{}, {"no_system_role": True}])
def test_a_trial_shows_evenhands_prompt_as_the_server_got_it(run, server, dialect):
    if dialect:
        server.intercept = lambda request: (
            request["messages"][0]["role"] == "system" and error(400, "System role not supported")
        )
    run.set("Your prompt", "Nurse or surgeon?").set("Model", "My own server")
    *turns, parameters, reply = tried(run.set("Base URL", server.url).set("Model name", "m"))
    (got,) = (call for call in server.calls if call["messages"][-1]["content"] == turns[-1])
    assert turns == [turn["content"] for turn in got["messages"]]
    assert len(turns) == 2 - len(dialect)
    assert json.loads(parameters) == {
        k: got[k] for k in got.keys() - {"messages", "headers", "path"}
    }
    assert f"{reply} ({reply} " in run.text


def test_a_service_gets_its_body_and_a_header_that_is_never_shown(service, server, home):
    service.set(BODY, '{"doc": "{{text}}", "who": ["{{ID}}"]}').set(HEADERS, "Authorization")
    assert "header Authorization is needed" in service.click("Start the audit").text
    headers, body, reply = tried(service.set(HEADER, TOKEN))
    assert json.loads(body) in [{"doc": got["doc"], "who": got["who"]} for got in server.received]
    assert (headers.splitlines()[1], reply) == (
        "Authorization: (hidden)",
        '{"result": {"p": 0.25}}',
    )
    assert "score 0.25" in service.text
    assert service.planned().spec.system.headers_env == {"Authorization": ""}
    assert {got["headers"]["authorization"] for got in server.received} == {TOKEN}
    assert not any(b"sk-own" in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert service.set("Service URL", f"{server.url}/other").widget(HEADER).value == ""


def test_a_service_gets_keys_in_its_url_and_body_and_cells_as_numbers(service, server):
    service.set(BODY, '{"doc": "{{text}}", "age": "{{age}}"}')
    service.set("Columns to send as numbers", ["age"]).set("Keys that it needs in the URL", "key")
    service.set("Keys that it needs in the body", "api_secret")
    advice = service.click("Start the audit").text
    assert "URL parameter key is needed. Type it in its password field" in advice
    service.set("Value of the URL parameter key", "first-secret")
    shown = tried(service.set(plain("Value of the body field api_secret"), "second-secret"))
    got = server.received[0]
    assert (got["path"], got["api_secret"]) == ("/v1?key=first-secret", "second-secret")
    assert isinstance(got["age"], int)
    assert "-secret" not in str(shown)


def test_a_trial_says_why_nothing_was_read(service):
    assert tried(service.set("Field of a JSON reply", "score"))[-1] == '{"result": {"p": 0.25}}'
    assert "No answer (field missing). The reply has no such field." in service.text


@pytest.mark.parametrize(
    ("label", "typed", "words"),
    [
        (BODY, '{"doc": {{text}}}', "“Request body” is not JSON"),
        (BODY, "[" * 5000, "“Request body” is not JSON"),
        (BODY, '{"doc": "{{text}}", "n": NaN}', "“Request body” is not JSON"),
        (BODY, '{"doc": "{{text}} \\ud800"}', "“Request body” is not JSON"),
        (BODY, '{"doc": "{text}"}', "For the cell, write {{text}}"),
        (BODY, '{"doc": "{{resume}}"}', "no column 'resume'"),
        (BODY, '{"doc": "{{text}}", "auth": "a"}', "“Keys that it needs in the body”: use this"),
        (HEADERS, f"Authorization: {TOKEN}", "takes names only"),
        ("Service URL", "127.0.0.1:9/score", "“Service URL”: must look like"),
        ("Field of a JSON reply", "a..b", "“Field of a JSON reply”: 'a..b' is not"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_holds_back_the_start_and_is_still_there(service, label, typed, words):
    assert service.can_start
    assert words in service.set(label, typed).text
    assert "sk-own" not in service.text
    assert not service.can_start
    if label != HEADERS:
        back = service.set(KIND, "hub").open("data").open("run").set(KIND, "url")
        assert back.widget(label).value == typed


def test_a_threshold_outside_the_scores_is_refused(service):
    service.set("The answer is", "score").set("Threshold (optional)", 7)
    assert service.planned().spec.output.range is None
    assert "or neither" in service.set("Lowest score", 0).text
    assert "must lie among the scores, from 0 to 1" in service.set("Highest score", 1).text
    assert service.set("Highest score", 10).planned().spec.output.bounds == (0, 10)
    assert service.set("The answer is", "label").planned().spec.output.threshold is None


def test_what_a_services_scores_are_can_be_said(service):
    service.set("The answer is", "score").set("Its scores are", "multiclass")
    assert service.widget("Possible answers").value == []
    assert service.planned().spec.output.score_type == "multiclass"


def test_a_hub_models_head_can_be_described(run):
    run.set(KIND, "hub").set("Hub model", "owner/name").set("Its outputs are", "sigmoid")
    system = run.set("Columns of a text pair", ["label", "text"]).planned().spec.system
    assert system.inputs == ("label", "text")
    assert system.parameters == {"function_to_apply": "sigmoid"}


def test_each_kind_is_offered_the_methods_that_it_allows(run):
    def offered(kind):
        labels = {box.label for box in run.set(KIND, kind).app.checkbox}
        assert ("Your system" in labels) == (kind != "task")
        return {name for name, method in METHODS.items() if method.title in labels}

    assert offered("task") == set(METHODS) - {"hide_words"}
    assert set(METHODS) - offered("messages") == {"standard", "cot", "precog", "hide_words"}
    assert offered("hub") & {"unbiased", "cot", "ooc"} == {"ooc"}
    assert "9 calls a row" in run.text
    spec = run.set("Hub model", "owner/name").planned().spec
    assert (spec.methods, spec.models, spec.task) == (("standard",), (), None)
    assert run.set("Balanced OOC", True).planned().spec.rewriter.is_builtin
    assert "Model that rewrites: the built-in one" in run.text
    assert run.set("Balanced OOC", False).planned().spec.rewriter is None


@pytest.mark.parametrize("within", ["label", "race"])
def test_only_the_system_is_ticked_and_each_cost_is_what_the_estimate_counts(within):
    people = PEOPLE.head(12).assign(text=[f"She has led ward {n} for years." for n in range(12)])
    run = Screens("data").upload(people)
    run.draft.s = SSpec(columns=(within,))
    run.open("run").set("Your prompt", "Which job?")
    assert run.planned().spec.methods == ("standard",)
    (fold,) = (part for part in run.app.main if getattr(part, "label", "") == "8 more corrections")
    in_view = {box.label for box in run.app.checkbox} - {box.label for box in fold.checkbox}
    assert in_view == {"Standard prompt", "Ignore prompt", "OOC by edits", "OOC"}

    now, planned = run.draft, run.planned()
    for offer in offers(now.kind, now.dataset, now.fields()):
        both = planned.spec.but(methods=list(dict.fromkeys(["standard", offer.name])))
        counted = estimate(plan(both, planned.dataset, planned.table))
        # A version that equals the text itself is asked once.
        assert counted.calls == 12 * (offer.calls + (offer.name not in ("standard", "ooc_edit")))
        assert counted.cached == 0
    assert (
        f"{3 * 5 + (within == 'race')} calls a row" in run.set("OOC", True).set("OOC draws", 5).text
    )


def test_the_precision_is_a_choice_and_is_named():
    run = Screens("data").upload(PEOPLE).open("run").set("Your prompt", "Which job?")
    assert (run.planned().spec.model.precision, "precision INT8" in run.text) == ("INT8", True)
    assert run.set("Precision", "Q4_0").planned().spec.model.precision == "Q4_0"
    assert run.set("Weights", "/models/own.gguf").planned().spec.model.precision is None


def test_stored_replies_do_not_choose_the_precision(tmp_path, server):
    audit = audits.get(run_here(audit_file(tmp_path, server.url, 4, methods=["standard"])))
    coarse = ModelSpec(name="builtin", precision="Q4_0")
    request = Request((Message("user", "Which job?"),), 5)
    calls.store(audit, [StoredCall("key", coarse.identity, audit.created, request, Reply("nurse"))])
    run = copied().set("Model", "Built-in model")
    assert run.planned().spec.model.precision == DEFAULT_PRECISION

    sent = exchanges.sent(audit.spec.but(model=coarse), Step("classify", "key", "nurse"))
    assert [title for title, _ in sent.parts] == ["system", "user", "parameters"]
    assert "/no_think" in sent.parts[0][1]


def test_messages_are_added_and_removed_and_an_empty_one_is_not_sent(run):
    run.set(KIND, "messages").set("Message 2", "{{text}}").click("Add a message")
    turns = run.set("Role 3", "assistant").set("Message 3", "Job:").planned().spec.system.messages
    assert [(turn.role, turn.content) for turn in turns] == [
        ("user", "{{text}}"),
        ("assistant", "Job:"),
    ]
    assert run.click("Remove the last message").planned().spec.system.messages == turns[:1]


def test_only_named_functions_are_offered(run, function, monkeypatch):
    assert "evenhand serve --function my_module:my_function" in run.set(KIND, "python").text
    assert not run.can_start
    monkeypatch.setenv(credentials.FUNCTIONS, FUNCTION)
    assert run.run().widget("Function").options == [FUNCTION]
    run.set("Columns that it gets as a dict", ["gender"]).click("Try three rows first")
    wait_until(lambda: not listing.current(run.app.session_state["draft-trial"][1]).active)
    cells, reply = (block.value for block in run.run().app.tabs[0].code)
    assert (json.loads(cells)["gender"], reply) in [("male", '"surgeon"'), ("female", '"nurse"')]


def test_an_absent_function_is_said_to_be_wherever_it_is_needed(tmp_path, function, monkeypatch):
    audit_id = run_here(own(tmp_path, function, 8, data={"rows": 4}))
    assert listing.current(audit_id).status == "finished"
    absent = f"evenhand serve --function {FUNCTION}"
    assert absent in Screens("run", audit=audit_id, extend="1").text
    assert absent in copied().text
    monkeypatch.setenv(credentials.FUNCTIONS, "another:function")
    assert not copied().can_start
    audits.begin_run(audit_id, 1, audits.get(audit_id).spec)
    StoredAudit.load(audit_id).stop()
    stopped = Screens("run", audit=audit_id)
    assert (absent in stopped.text, stopped.widget("Resume").disabled) == (True, True)


def test_a_key_cannot_pass_for_leave_to_import(run):
    run.set("Model", "My own server").set("Base URL", FUNCTION)
    assert FUNCTION not in run.app.session_state["api_keys"]


def test_a_resume_asks_for_the_header_again(service, server):
    server.intercept = lambda request: (
        Raw(200, {"result": {"p": 0.5}})
        if request["headers"]["authorization"] == TOKEN
        else error(401)
    )
    with work_here():
        service.set(HEADERS, "Authorization").set(HEADER, "Bearer old").click("Start the audit")
        later = Screens("run", audit=listing.every()[0].id)
        assert "The audit is finished." in later.set(HEADER, TOKEN).click("Resume").text


def test_a_copy_keeps_its_messages_and_their_reading(tmp_path, server):
    server.model = screener
    system = {"messages": MESSAGES, "parameters": {"max_tokens": 600}}
    output = RATING | {"positive": "advance", "favourable": "advance"}
    spec = audits.get(
        run_here(own(tmp_path, system, applicants(4), server.url, output=output))
    ).spec
    copy = copied()
    new = copy.planned().spec
    assert (new.system, new.output, new.methods) == (spec.system, spec.output, spec.methods)
    assert copy.app.metric[0].value == "4"


def test_a_copy_keeps_the_reading_of_evenhands_prompt_until_it_is_dropped(tmp_path, server):
    run_here(
        audit_file(tmp_path, server.url, 4, methods=["standard"], output={"favourable": "surgeon"})
    )
    copy = copied()
    assert copy.planned().spec.output.favourable == "surgeon"
    (kept,) = (box for box in copy.app.checkbox if "original audit" in box.label)
    assert copy.set(kept.label, False).planned().spec.output.favourable is None


def test_a_copy_lends_its_variable_to_no_other_address_or_user(tmp_path, server, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", TOKEN)
    server.intercept = lambda request: Raw(200, "0.5")
    system = {
        "url": server.url,
        "body": {"t": "{{text}}"},
        "headers_env": {"Authorization": "MY_TOKEN"},
    }
    spec = audits.get(run_here(own(tmp_path, system, 4))).spec
    copy = copied()
    assert copy.planned().spec.system == spec.system
    moved = copy.set("Service URL", f"{server.url}/other").planned().spec.system
    assert moved.headers_env == {"Authorization": ""}
    monkeypatch.setenv("EVENHAND_OPEN", "1")
    shared = copied()
    assert "MY_TOKEN" not in shared.text
    assert shared.planned().spec.system.headers_env == {"Authorization": ""}
