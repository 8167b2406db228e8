"""What a user is told before a run: where the text and the keys go, and what is downloaded."""

from pathlib import Path

from evenhand.core.audits.credentials import variable_shown
from evenhand.core.spec import DEFAULT_PRECISION, AuditSpec
from evenhand.core.systems.builtin.weights import download_notice
from evenhand.core.systems.chat.notices import server_notices
from evenhand.db import calls


def notices(spec: AuditSpec) -> list[str]:
    """The `destinations`, and what the server cannot give."""
    model = spec.model if spec.task else None
    about_server = server_notices(model, calls.dialect(model.identity)) if model else []
    return [*destinations(spec), *about_server]


def needs_download(spec: AuditSpec) -> bool:
    return any(map(download_notice, spec.models))


def destinations(spec: AuditSpec) -> list[str]:
    """Where the text will go, and what will be downloaded."""
    lines: list[str | None] = []
    if system := spec.system:
        if system.url:
            lines.append(f"The text is sent to {system.url}.")
        elif not system.messages:
            lines.append(f"{system.title} runs on this machine.")
        if system.hub and not Path(system.hub).is_absolute():
            lines.append(f"Its first run downloads {system.hub} from huggingface.co.")
    for model in spec.models:
        place = "stays on this machine" if model.is_builtin else f"is sent to {model.base_url}"
        lines += [f"For {model.title}, the text {place}.", download_notice(model)]
        if model.is_converted and model.runs_at == "Q4_0":
            lines.append(
                f"{model.runs_at} rounds the model's weights coarsely, which changes some answers. "
                f"To stay close to the published model, choose the precision {DEFAULT_PRECISION}."
            )
    return [line for line in dict.fromkeys(lines) if line]


def variable_notices(spec: AuditSpec) -> list[str]:
    """Says which of the environment's variables an audit reads, and where each is sent."""
    uses = [(model.api_key_env, model.base_url, "the API key") for model in spec.models]
    if spec.system:
        uses += [(secret.variable, secret.url, secret.title) for secret in spec.system.secrets]
    return [
        f"The environment variable {variable_shown(variable)} is sent to {url}, as {role}."
        for variable, url, role in uses
        if variable and url
    ]
