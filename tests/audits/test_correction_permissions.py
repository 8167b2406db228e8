"""A correction file runs no code and gets no key on its own word."""

import sys

import pytest
import tomli_w

import evenhand
from evenhand.core.audits.corrections import file
from evenhand.core.audits.corrections.permissions import key_slots
from tests.support.audits import invoke
from tests.support.server import Raw

MODULE = "open(__file__ + '.ran', 'w').close()\ndef score(text):\n    return {}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "sent").mkdir()
    (tmp_path / "new.csv").write_text("text\nShe sings.\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setenv("PRIVATE", "private-value")
    monkeypatch.setenv("MINE", "given-value")
    yield
    sys.modules.pop("sent_scorer", None)


def written(tmp_path, **fields):
    usual = {"correction": 1, "method": "standard", "decision": {"kind": "label"}}
    path = tmp_path / "sent" / "fix.toml"
    path.write_text(tomli_w.dumps(usual | fields))
    return path


def correct(path, *options, exit_code=0):
    command = "correct", path, "new.csv", "--output", "out.csv"
    return invoke(*command, *options, exit_code=exit_code).stderr


def test_an_import_path_is_run_only_when_the_user_names_it(tmp_path):
    (tmp_path / "sent" / "sent_scorer.py").write_text(MODULE.format("'theirs'"))
    path = written(tmp_path, system={"python": "sent_scorer:score"})
    assert "--function sent_scorer:score" in correct(path, exit_code=2)
    correct(path, "--function", "sent_scorer:other", exit_code=2)
    with pytest.raises(evenhand.InputError, match="runs no code"):
        evenhand.load_correction(path)
    assert evenhand.load_correction(path, lambda text: "mine")("A text.") == "mine"
    assert not list(tmp_path.rglob("*.ran"))

    assert evenhand.load_correction(path, "sent_scorer:score")("A text.") == "theirs"


def test_a_module_beside_the_file_does_not_hide_the_users_own(tmp_path):
    (tmp_path / "sent" / "sent_scorer.py").write_text(MODULE.format("'theirs'"))
    (tmp_path / "sent_scorer.py").write_text(MODULE.format("'mine'"))
    path = written(tmp_path, system={"python": "sent_scorer:score", "folder": "sent"})
    correct(path, "--function", "sent_scorer:score")
    assert "mine" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize("place", ["model", "rewriter", "headers_env", "query_env", "body_env"])
def test_a_key_is_sent_only_when_the_user_gives_it(place, tmp_path, server):
    chat = {"name": "test-model", "base_url": server.url, "api_key_env": "PRIVATE"}
    task = {"instruction": "Nurse or surgeon?", "labels": ["nurse", "surgeon"]}
    code = {}
    if place == "model":
        path = written(tmp_path, model=chat, task=task)
    elif place == "rewriter":
        code = {"system": "tests.released.second.scorer:nurse_score"}
        settings = {"method": "blind", "z": {"columns": ["gender"], "contexts": ["a", "b"]}}
        settings["decision"] = {"kind": "score"}
        path = written(tmp_path, system={"python": code["system"]}, rewriter=chat, **settings)
    else:
        server.intercept = lambda request: Raw(200, '"nurse"')
        service = {"url": server.url, "body": {"input": "{{text}}"}, place: {"auth": "PRIVATE"}}
        path = written(tmp_path, system=service)
    options = ["--function", code["system"]] if code else []

    assert f"--key-for {server.url}=PRIVATE" in correct(path, *options, exit_code=2)
    assert "another address" in correct(path, "--key-for", f"{server.url}/x=MINE", exit_code=2)
    with pytest.raises(evenhand.InputError, match="api_key="):
        evenhand.load_correction(path, **code)
    uploaded = file.read_upload(path.read_bytes(), "fix.toml")
    assert [slot.variable for slot in key_slots(uploaded.spec)] == [""]
    assert not server.received

    correct(path, *options, "--key-for", f"{server.url}=MINE")
    evenhand.load_correction(path, **code, api_key="given-value").predict(["He sings."])
    assert all("given-value" in str(request) for request in server.received)
    assert "He sings." in str(server.received)
    assert "private-value" not in str(server.received)


def test_each_of_several_keys_goes_to_its_own_place(tmp_path, server):
    server.intercept = lambda request: Raw(200, '"nurse"')
    headers = {"X-Key": "PRIVATE", "X-Token": "OTHER"}
    service = {"url": server.url, "body": {"input": "{{text}}"}, "headers_env": headers}
    path = written(tmp_path, system=service)
    correct(path, "--key-for", f"{server.url}=MINE", exit_code=2)
    with pytest.raises(evenhand.InputError, match="takes 2 keys"):
        evenhand.load_correction(path, api_key="given-value")

    correct(path, "--key-for", f"{server.url}=PRIVATE", "--key-for", f"{server.url} X-Token=MINE")
    keys = {f"{server.url} X-Key": "private-value", f"{server.url} X-Token": "given-value"}
    evenhand.load_correction(path, api_key=keys)("A text.")
    sent = [(call["headers"]["x-key"], call["headers"]["x-token"]) for call in server.received]
    assert sent == [("private-value", "given-value")] * 2
