"""What exactly was sent in one call, for a user to check."""

import json
from dataclasses import dataclass
from urllib.parse import urlsplit

from evenhand.core.records import Dialect, Request, Step
from evenhand.core.spec import AuditSpec, ModelSpec, SystemSpec
from evenhand.core.systems.builtin import requests, weights
from evenhand.core.systems.chat import connection
from evenhand.core.systems.own import payload
from evenhand.db import calls

prompt_of = calls.request


@dataclass(frozen=True)
class Sent:
    to: str
    parts: tuple[tuple[str, str], ...]  # each under its title


def asks_the_system(spec: AuditSpec, step: Step) -> bool:
    """The other steps rewrite or check a text."""
    return step.name in ("classify", "reason") or (step.name == "unread" and bool(spec.task))


def sent(spec: AuditSpec, step: Step) -> Sent | None:
    """`None` if the call got no reply, since it is then not stored."""
    request, recipient = calls.request(step.call), spec.recipient(rewriting=False)
    if request is None:
        return None
    if isinstance(recipient, SystemSpec):
        return _to_program(recipient, request)
    return _to_model(recipient, request)


def _to_program(system: SystemSpec, request: Request) -> Sent:
    if system.url:
        hidden = "".join(f"\n{header}: (hidden)" for header in system.headers_env)
        headers = "headers", f"Content-Type: application/json{hidden}"
        keys = [(secret.title, "(hidden)") for secret in system.secrets if secret.place != "header"]
        return Sent(f"POST {system.url}", (headers, *keys, ("body", payload(request))))
    if isinstance(given := json.loads(payload(request)), str):
        return Sent(system.title, (("text", given),))
    return Sent(system.title, (("cells" if system.inputs else "turns", payload(request)),))


def _to_model(model: ModelSpec, request: Request) -> Sent:
    dialect = calls.dialect(model.identity) or Dialect()
    if model.is_builtin:
        dialect = requests.DIALECT
        request = requests.adapted(request, weights.file_of(model).name)
    body = connection.body_of(request, dialect, urlsplit(model.base_url or "").hostname)
    turns = [(turn["role"], turn["content"]) for turn in body.pop("messages")]
    if not model.is_builtin:
        body = {"model": model.name} | body
    to = model.title if model.is_builtin else f"{model.name} at {model.base_url}"
    return Sent(to, (*turns, ("parameters", json.dumps(body, ensure_ascii=False))))
