"""What a run may use without storing it: API keys, header values, and the right to import code."""

import os
from pathlib import Path

from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.records import Audit
from evenhand.core.spec import AuditSpec, ModelSpec, SystemSpec

FUNCTIONS = "EVENHAND_FUNCTIONS"  # set by `--function`: the import paths that may be run here


def named_functions() -> dict[str, str]:
    """Each with the folder to import it from."""
    return dict.fromkeys(os.environ.get(FUNCTIONS, "").replace(",", " ").split(), str(Path.cwd()))


def is_shared_dashboard() -> bool:
    return bool(os.environ.get("EVENHAND_OPEN") or os.environ.get("EVENHAND_ALLOW", "").strip(", "))


def own_code(spec: AuditSpec) -> Keys:
    """The right to import this audit's function, for a caller who has shown that it is theirs."""
    system = spec.system
    return {system.python: system.folder or str(Path.cwd())} if system and system.python else {}


def own_code_of(audit: Audit) -> Keys:
    """For the command line. An import path that came in a bundle is never imported."""
    return own_code(audit.spec) if audit.origin == "own" else {}


def missing_function(spec: AuditSpec, given: Keys | None = None) -> str | None:
    """Why this audit's function cannot be called from here, if it cannot."""
    system = spec.system
    if system and system.function:
        return (
            f"The function {system.function} was passed from Python and is not stored, so only "
            "Python can ask it again. Its answers so far are all here."
        )
    if system and system.python and system.python not in {**named_functions(), **(given or {})}:
        return (
            f"The function {system.python} runs only where its owner asks for it: run an audit "
            f"file that names it, or start with `evenhand serve --function {system.python}`."
        )
    return None


def for_worker(spec: AuditSpec, given: Keys | None) -> Keys:
    if reason := missing_function(spec, given):
        raise InputError(reason)
    keys = dict(secrets_of(spec, given))
    if spec.system and (path := spec.system.python):
        keys[path] = {**named_functions(), **(given or {})}[path]
    return keys


def secrets_of(spec: AuditSpec, given: Keys | None) -> Keys:
    """The key for each of this audit's servers, and no other."""
    keys = {}
    for model in spec.models:
        if key := key_of(model, given):
            keys[model.base_url or ""] = key
        if spec.spending_cap:
            _require_price(model)
    return keys | (_headers(spec.system, given) if spec.system else {})


def key_of(model: ModelSpec, given: Keys | None) -> str:
    url = model.base_url or ""
    return _secret(given, url, model.api_key_env, f"The API key for {url}", "api_key_env")


def _headers(system: SystemSpec, given: Keys | None) -> dict[str, str]:
    values = {}
    for name, header in system.headers.items():
        what = f"The value of the header {header}"
        values[name] = _secret(given, name, system.headers_env[header], what, "headers_env")
        if not values[name]:
            raise InputError(f"{what} is needed. Type it, or name its variable in headers_env.")
    return values


def _secret(given: Keys | None, name: str, variable: str | None, what: str, setting: str) -> str:
    value = (given or {}).get(name, "").strip()
    if variable and not value:
        if is_shared_dashboard():
            raise InputError(f"{what} must be typed: a shared dashboard lends out no variables.")
        value = os.environ.get(variable, "").strip()
        if not value:
            # A key pasted in by mistake must not be echoed, and names of variables are in capitals.
            shown = variable if variable.isupper() else "that it names"
            raise InputError(f"{setting}: the environment variable {shown} is not set.")
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{what} holds characters that no key has.")
    return value


def _require_price(model: ModelSpec) -> None:
    from evenhand.core.systems.chat.prices import price  # its table takes long to load

    if price(model, 1, 0, 1) is None:
        raise InputError(
            f"spending_cap needs the price of {model.name}, which is not known. "
            "Set model.price = [input, output], in dollars a million tokens."
        )
