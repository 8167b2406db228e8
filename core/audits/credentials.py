"""What a run may use without storing it: API keys, header values, and the right to import code."""

import hashlib
import json
import os
import sys
from pathlib import Path

from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.records import AuditRecord
from evenhand.core.spec import AuditSpec, ModelSpec, SystemSpec
from evenhand.core.spec.secret import Secret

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


def own_code_of(audit: AuditRecord) -> Keys:
    """For the command line. An import path that came in a bundle is never imported."""
    return own_code(audit.spec) if audit.origin == "own" else {}


def refuse_standard_library(path: str) -> None:
    """A row's text must not become the argument of a function such as `os:system`."""
    module, _, attributes = path.partition(":")
    # In "shutil:os.system" or "mine:os.system", a module is reached through another.
    for name in (module.partition(".")[0], *attributes.split(".")[:-1]):
        if name in sys.stdlib_module_names:
            raise InputError(
                f"{name} belongs to Python's standard library, which holds no system to audit. "
                "If it is your own, give it another name.",
                key="system.python",
            )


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
    for secret in spec.system.secrets if spec.system else ():
        keys[secret.key] = _value_of(secret, given)
    if spec.system and spec.system.deployment not in ("", _deployment(spec.system, keys)):
        names = " or ".join(secret.title for secret in _choosing_headers(spec.system))
        raise InputError(
            f"The value of {names} is not the one that this audit began with, so another system "
            "may answer. Give the same value, or start a new audit."
        )
    return keys


def deployed(system: SystemSpec, given: Keys | None = None) -> SystemSpec:
    """Returns a new audit's system, tied to the headers that may choose what answers."""
    try:
        return system.but(deployment=_deployment(system, given))
    except InputError:  # a dry run needs no value, and a run names the missing one
        return system.but(deployment="")


def with_deployment(spec: AuditSpec, given: Keys | None = None) -> AuditSpec:
    return spec.but(system=deployed(spec.system, given)) if spec.system else spec


def key_of(model: ModelSpec, given: Keys | None) -> str:
    url = model.base_url or ""
    return _secret(given, url, model.api_key_env, f"The API key for {url}", "api_key_env")


def variable_shown(variable: str) -> str:
    """A key pasted in by mistake must not be echoed, and names of variables are in capitals."""
    return variable if variable.isupper() or variable in os.environ else "that it names"


def _choosing_headers(system: SystemSpec) -> list[Secret]:
    return [secret for secret in system.secrets if not secret.is_credential]


def _deployment(system: SystemSpec, given: Keys | None) -> str:
    """Keys are left out, so that one can be replaced in the middle of an audit."""
    values = {secret.name.lower(): _value_of(secret, given) for secret in _choosing_headers(system)}
    digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode())
    return digest.hexdigest()[:12] if values else ""


def _value_of(secret: Secret, given: Keys | None) -> str:
    what = f"The value of {secret.title}"
    if value := _secret(given, secret.key, secret.variable, what, secret.setting):
        return value
    raise InputError(
        f"{what} is needed. Type it in its password field on the dashboard, or run an audit file "
        "that names its variable."
    )


def _secret(given: Keys | None, name: str, variable: str | None, what: str, setting: str) -> str:
    value = (given or {}).get(name, "").strip()
    if variable and not value:
        if is_shared_dashboard():
            raise InputError(f"{what} must be typed: a shared dashboard lends out no variables.")
        value = os.environ.get(variable, "").strip()
        if not value:
            raise InputError(
                f"the environment variable {variable_shown(variable)} is not set.", key=setting
            )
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
