"""A REST service: its keys, its address, its errors and its pace."""

import asyncio
import json
import logging
import ssl
import time
import tomllib
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from evenhand.core.audits import credentials, listing, scans
from evenhand.core.audits.sharing.audit_file import read_audit_file, read_scan_file, to_toml
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import Message, Request
from evenhand.core.spec import AuditSpec, SystemSpec
from evenhand.core.systems import retry
from evenhand.core.systems.http import is_this_machine
from evenhand.core.systems.service import Service
from evenhand.db import audits
from tests.support.audits import audit_file, invoke, run_here, work_here
from tests.support.models import biographies
from tests.support.server import FakeServer, Raw, error

KEY = "planted/Key+0123456789"
BODY = {"text": "{{text}}"}
FIRST_GAP = retry._FIRST_GAP


def ask(url, rows=1, at_once=8, headers=None):
    """Returns the replies to so many rows."""
    headers = headers or {}
    system = SystemSpec(url=url, body=BODY, headers_env=dict.fromkeys(headers, ""))
    keys = {secret.key: headers[secret.name] for secret in system.secrets}

    async def keep(reply):
        return reply

    async def every_row():
        service = Service(system, keys, retry.Throttle(at_once))
        requests = (Request((Message("user", json.dumps({"text": n})),), 0) for n in range(rows))
        try:
            return await asyncio.gather(
                *(service.complete(r, lambda: None, keep) for r in requests)
            )
        finally:
            await service.close()

    return asyncio.run(every_row())


def answering(server, *responses, then='{"score": 0.5}'):
    queue = list(responses)
    server.intercept = lambda request: queue.pop(0) if queue else Raw(200, then)


@pytest.fixture
def file(tmp_path, server):
    answering(server, then="0.5")

    def written(rows=4, output=None, **system):
        system = system if "python" in system else {"url": server.url, "body": BODY} | system
        unused = dict.fromkeys(("task", "methods", "s", "model"))
        data = {"label": None}
        return audit_file(tmp_path, None, rows, system=system, output=output, data=data, **unused)

    return written


def test_keys_reach_the_query_and_the_body_and_nothing_that_is_kept(
    file, server, home, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("THE_KEY", KEY)
    server.intercept = lambda request: Raw(200, {"score": 0.5, "echo": request})
    path = file(
        url=f"{server.url}?language_code=en",
        query_env={"key": "THE_KEY"},
        body_env={"login.api_secret": "THE_KEY"},
        output={"path": "score"},
    )
    audit_id = run_here(path)
    assert StoredAudit.load(audit_id).findings.methods["standard"].answered == 4
    sent = server.received[0]
    assert sent["path"] == "/v1?language_code=en&key=planted%2FKey%2B0123456789"
    assert sent["login"] == {"api_secret": KEY}
    assert server.url in caplog.text
    kept = [file.read_bytes() for file in home.rglob("*") if file.is_file()]
    kept += [caplog.text.encode(), StoredAudit.load(audit_id).export("html")]
    assert not any(b"0123456789" in content for content in kept[:-1])
    assert b"planted" not in kept[-1]
    portable = audits.get(audit_id).spec.portable()
    assert [secret.variable for secret in portable.system.secrets] == ["", ""]


@pytest.mark.parametrize(
    ("query", "fields", "setting"),
    [
        ("auth=planted", {}, "query_env"),
        ("api_key=planted", {}, "query_env"),
        ("key=AIzaplanted0123456789", {}, "query_env"),
        ("code=planted0123456789==", {}, "query_env"),
        ("", {"api_secret": "planted"}, "body_env"),
        ("", {"login": {"accessToken": "planted"}}, "body_env"),
    ],
)
def test_a_key_that_is_written_out_is_refused_unquoted(file, server, query, fields, setting):
    with pytest.raises(InputError, match=setting) as refusal:
        read_audit_file(file(url=f"{server.url}?{query}", body=BODY | fields))
    assert "planted" not in str(refusal.value)


def test_ordinary_parameters_are_not_taken_for_keys(file, server):
    query = "language_code=en&max_tokens=5&design=a&passage=1&code=en-GB&sort_key=created_at"
    body = BODY | {"stop_token": "<|end_of_text|>", "key": "comment", "author": "Ann Lee-Smith"}
    run_here(file(url=f"{server.url}?{query}", body=body))
    assert {request["path"] for request in server.received} == {f"/v1?{query}"}


def test_a_header_that_is_no_key_stays_in_answers(server):
    server.intercept = lambda request: Raw(200, request["headers"])
    headers = {"X-Task": "toxicity", "X-Api-Key": "lowercaseword", "X-Ours": KEY}
    echoed = json.loads(ask(server.url, headers=headers)[0].text)
    assert [echoed[name.lower()] for name in headers] == ["toxicity", "[key]", "[key]"]


def test_a_header_that_is_no_key_tells_one_system_from_another(file, monkeypatch):
    path = file(headers_env={"X-Deployment": "WHICH", "Authorization": "THE_KEY"})

    def identity(deployment, key):
        monkeypatch.setenv("WHICH", deployment)
        monkeypatch.setenv("THE_KEY", key)
        return read_audit_file(path).spec.system.identity

    assert identity("blue", "old") == identity("blue", "new") != identity("green", "new")


def test_an_audit_does_not_go_on_with_another_deployment(file, server, monkeypatch):
    monkeypatch.setenv("WHICH", "blue")
    answering(server, Raw(200, "0.5"), error(402), then="0.5")
    audit_id = run_here(file(headers_env={"X-Deployment": "WHICH"}, concurrency=1))
    monkeypatch.setenv("WHICH", "green")
    with work_here():
        with pytest.raises(InputError, match="header X-Deployment is not the one"):
            StoredAudit.load(audit_id).resume()
        monkeypatch.setenv("WHICH", "blue")
        StoredAudit.load(audit_id).resume()
    assert listing.current(audit_id).status == "finished"
    assert [request["headers"]["x-deployment"] for request in server.received] == ["blue"] * 5


def test_a_scan_whose_header_was_typed_is_resumed_and_not_begun_again(file, server):
    answering(server, Raw(200, "0.5"), error(402), then="0.5")
    path = file(8, headers_env={"X-Deployment": ""}, concurrency=1)
    typed = {f"{server.url} X-Deployment": "blue"}
    with work_here():
        paused = scans.submit(read_scan_file(path, ["gender"]), typed)
        assert scans.find(paused).status == "paused"
        assert scans.submit(read_scan_file(path, ["gender"]), typed) == paused


def test_an_audit_stored_without_its_deployment_resumes_and_pays_nothing_twice(
    file, server, monkeypatch
):
    monkeypatch.setenv("WHICH", "blue")
    answering(server, Raw(200, "0.5"), error(402), then="0.5")
    path = file(headers_env={"X-Deployment": "WHICH"}, concurrency=1)
    with monkeypatch.context() as patch:
        patch.setattr(credentials, "with_deployment", lambda spec, *_: spec)
        audit_id = run_here(path)
    assert run_here(path) == audit_id
    assert (listing.current(audit_id).status, len(server.received)) == ("finished", 5)


def test_a_correction_may_be_used_on_another_deployment(file, server, tmp_path, monkeypatch):
    monkeypatch.setenv("WHICH", "blue")
    audit_id = run_here(file(headers_env={"X-Deployment": "WHICH"}))
    fix, output = tmp_path / "fix.toml", tmp_path / "out.csv"
    invoke("export", audit_id, "--format", "correction", "--method", "standard", "--output", fix)
    monkeypatch.setenv("WHICH", "green")
    key = f"{server.url}=WHICH"
    invoke("correct", fix, tmp_path / "bios.csv", "--output", output, "--key-for", key)
    assert server.received[-1]["headers"]["x-deployment"] == "green"


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_run_names_each_variable_and_where_it_goes(file, server, monkeypatch, options):
    for name in "ABC":
        monkeypatch.setenv(name, KEY)
    path = file(headers_env={"X-Key": "A"}, query_env={"key": "B"}, body_env={"secret": "C"})
    with work_here():
        said = invoke("run", path, *options).output
    roles = {"A": "header X-Key", "B": "URL parameter key", "C": "body field secret"}
    for name, role in roles.items():
        assert f"variable {name} is sent to {server.url}, as the {role}." in said
    assert KEY not in said


def test_a_dry_run_names_a_chat_servers_variable(tmp_path, server):
    path = audit_file(tmp_path, server.url, 4, model={"api_key_env": "THEIR_CHOICE"})
    assert f"THEIR_CHOICE is sent to {server.url}" in invoke("run", path, "--dry-run").output


@pytest.mark.parametrize("path", ["os:system", "os.path:exists", "builtins:len", "click:os.getenv"])
def test_an_audit_file_cannot_name_the_standard_library(file, path):
    assert "standard library" in invoke("run", file(python=path), "--dry-run", exit_code=2).output


def test_cells_go_as_numbers_where_that_is_asked_for(file, server):
    ages = ["41", "2.5", "", "9007199254740993"]
    rows = [row | {"age": ages[n], "zip": "02134"} for n, row in enumerate(biographies(4))]
    body = BODY | {"age": "{{age}}", "zip": "{{zip}}"}
    run_here(file(rows, body=body, numbers=["age"]))
    assert {repr(request["age"]) for request in server.received} == {*ages} - {""} | {"None"}
    assert {request["zip"] for request in server.received} == {"02134"}
    with pytest.raises(InputError, match="whole value"):
        read_audit_file(file(rows, body={"text": "{{text}}, {{age}}"}, numbers=["age"]))


def test_null_is_sent_and_survives_an_audit_file(file, server):
    schema = {"enum": ["yes", None], "default": None}
    spec = audits.get(run_here(file(body=None, body_json=json.dumps(BODY | schema)))).spec
    assert {key: server.received[0][key] for key in schema} == schema
    assert AuditSpec.parse(tomllib.loads(to_toml(spec))).system.body == BODY | schema


@pytest.mark.parametrize(
    "page",
    [
        "Too many requests",
        '"429 Too Many Requests"',
        "<!DOCTYPE html><title>Sign in</title>",
        {"statusCode": 503, "message": "Service Unavailable"},
        {"error": "Model is overloaded"},
        {"score": 0, "error": {"code": 500, "message": "No worker"}},
    ],
)
def test_an_error_under_status_200_is_no_answer(server, page):
    answering(server, Raw(200, page))
    assert (ask(server.url)[0].text, len(server.received)) == ('{"score": 0.5}', 2)


def test_prose_from_a_service_that_answers_in_json_is_no_answer(server):
    answering(server, Raw(200, {"score": 0.5}), Raw(200, "Down for maintenance"))
    assert {reply.text for reply in ask(server.url, 2, at_once=1)} == {'{"score": 0.5}'}


@pytest.mark.parametrize(
    "answer",
    [
        "Forbidden",
        '{"error": 0.7, "ok": 0.3}',
        '{"label": "Service unavailable", "error": null}',
        '{"score": 0.5, "message": "Too many requests from my neighbour"}',
    ],
)
def test_an_answer_that_only_resembles_an_error_stands(server, answer):
    answering(server, then=answer)
    assert ask(server.url)[0].text == answer


def test_a_model_that_is_loading_is_waited_for(server):
    arrivals, loading = [], Raw(503, {"error": "Model is loading", "estimated_time": 0.05})

    def respond(request):
        arrivals.append(time.monotonic())
        return loading if len(arrivals) <= 5 else Raw(200, "0.5")

    server.intercept = respond
    assert ask(server.url)[0].text == "0.5"
    assert arrivals[-1] - arrivals[0] >= 5 * 0.05


def test_calls_are_spaced_to_fit_a_rate_limit(server, monkeypatch):
    """A limit of one call a second, ten times as fast."""
    monkeypatch.setattr(retry, "_FIRST_GAP", FIRST_GAP / 10)
    served = [0.0]

    def respond(request):
        if time.monotonic() - served[-1] < 0.1:
            return error(429)
        served.append(time.monotonic())
        return Raw(200, "0.5")

    server.intercept = respond
    assert {reply.text for reply in ask(server.url, 20)} == {"0.5"}
    assert len(server.received) <= 60


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_text_for_this_machine_passes_no_proxy(server, monkeypatch, host):
    proxy = FakeServer()
    for name in ("NO_PROXY", "no_proxy", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
    answering(server)
    ask(server.url.replace("127.0.0.1", host))
    proxy.close()
    assert (len(server.received), proxy.received) == (1, [])


def test_this_machine_has_many_names():
    assert all(map(is_this_machine, ["model.localhost", "localhost.", "127.0.0.2", "::", "::1"]))
    assert not any(map(is_this_machine, ["localhost.example", "notlocalhost", "192.0.2.1"]))


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = unsigned.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


def test_a_certificate_is_named_as_the_fault_until_it_is_trusted(tmp_path, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate := self_signed(tmp_path / "server.pem"))
    secure = FakeServer(tls=tls)
    answering(secure, then="0.5")
    with pytest.raises(RunError, match=r"certificate.*self.signed.*SSL_CERT_FILE"):
        ask(secure.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert ask(secure.url)[0].text == "0.5"
    secure.close()


def test_https_to_a_plain_server_is_named_as_the_fault(server):
    assert "TLS failed" in ask(server.url.replace("http", "https"))[0].failure


def test_a_redirect_names_the_new_address(server):
    answering(server, Raw(307, "", {"Location": "/v2/?key=planted"}))
    with pytest.raises(RunError, match=rf"redirects to {server.url[:-1]}2/ \(HTTP 307\)"):
        ask(server.url)
    assert len(server.received) == 1
