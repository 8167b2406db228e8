"""What a reader needs to check where a report's figures came from, and to repeat them."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from evenhand.core import __version__
from evenhand.core.methods.ooc import guesses_s_apart
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Dialect
from evenhand.core.report.document import Table
from evenhand.core.report.results import Results
from evenhand.core.report.text.costs import calls_taken
from evenhand.core.report.text.names import method_title
from evenhand.core.report.text.units import best_scores, number
from evenhand.core.spec import AuditSpec, Grouping, ModelSpec, SwapSpec
from evenhand.core.spec.system import Conversation

Facts = list[tuple[str, str]]

_EVERY_METHOD = ("task", "question")
_S_TOLD = {"predicted": "the model’s guess", "observed": "the true value", "withheld": "nothing"}


def in_full(results: Results, dialects: Mapping[str, Dialect | None]) -> Iterator[Table]:
    yield Table((), facts(results, dialects))
    if templates := prompts(results):
        yield Table((), templates, "Prompts", "Words in braces are filled in for each row.")


def facts(results: Results, dialects: Mapping[str, Dialect | None]) -> Facts:
    """List the audit's settings and sources. `dialects` is keyed by `ModelSpec.identity`."""
    audit, spec = results.audit, results.audit.spec
    lines = [
        ("Description", spec.description),
        ("Report written", f"{datetime.now(UTC):%Y-%m-%d}"),
        ("Audit", f"{audit.id}, {audit.status}"),
        ("Begun", f"{audit.created:%Y-%m-%d %H:%M} UTC"),
        ("Evenhand version", f"{audit.version} for the audit, {__version__} for this report"),
        ("Data file", spec.data.path),
        ("SHA-256 of the data", spec.data.sha256 or ""),
        ("Text column", spec.data.text or ""),
        ("Label column", spec.data.label or ""),
        ("Pair column", spec.data.pair or ""),
        ("Person column", spec.data.cluster or ""),
        ("Date column", spec.data.date or ""),
        ("Prediction columns", ", ".join(spec.data.predictions)),
        ("Groups (Z)", _grouping(spec.z)),
        ("Swap settings", _swap(spec.swap)),
        ("Strata (S)", _grouping(spec.s)),
        ("How answers were read", _reading(results)),
        ("Primary correction", method_title(spec.primary) if spec.primary else ""),
        ("Seed", str(spec.seed)),
        ("Tolerance", f"{spec.tolerance * 100:g} in 100"),
    ]
    lines += _system(spec)
    for role, model in (("Model", spec.model), ("Rewriting model", spec.rewriter)):
        if model:
            accepted = _accepted(dialects.get(model.identity))
            lines += [(role, _model(model)), ("Its server, when last probed", accepted)]
    if spec.is_live:
        lines.append(("Model calls", calls_taken([results])))
    if results.rewritten_by_model:
        settings = ", ".join(f"{key} = {value}" for key, value in spec.ooc.model_dump().items())
        lines.append(("Rewrite settings", settings))
    return [(name, value) for name, value in lines if value]


def prompts(results: Results) -> Facts:
    """List the task, and the templates that this audit's methods fill in."""
    spec = results.audit.spec
    turns = spec.system.messages if spec.system else ()
    lines = [
        ("Your conversation", f"The turns in the column “{turn.conversation}”")
        if isinstance(turn, Conversation)
        else (f"Your {turn.role} message", turn.content)
        for turn in turns
    ]
    if spec.task:
        lines += [("Instruction", spec.task.instruction), ("Answers", ", ".join(spec.task.labels))]
    if spec.task and spec.task.shots:
        lines.append(("Demonstrations", f"{len(results.sample.demonstrations)} rows of the data"))
    by_model = spec.model_writes_variants
    has_rewrites = by_model or bool(results.rewritten_by_model)
    if spec.z and has_rewrites:
        lines += [
            ("Z described as", spec.z.description),
            ("Contexts written in", ", ".join(spec.z.contexts)),
            ("Worked examples", f"{len(spec.z.examples or ())}, given in the TOML export"),
        ]
        if spec.s.columns:
            lines.append(("Note on S", f"{spec.s.description}\nS: {_S_TOLD[spec.s.source]}"))
    is_on = {"guess": guesses_s_apart(spec, spec.source), "check": by_model or spec.ooc.ask_model}
    for name, template in spec.prompts.items():
        if name in _EVERY_METHOD:
            is_used = bool(spec.task)
        elif any(name in method.prompts for method in METHODS.values()):
            is_used = any(name in method.prompts for method in results.traits.values())
        else:  # the rest serve the rewrites
            is_used = has_rewrites and is_on.get(name, True)
        if is_used:
            title = method_title(name).replace("_", " ").capitalize()
            edited = "" if template == DEFAULT_PROMPTS.get(name) else " (edited)"
            lines.append((title + edited, template.strip()))
    return lines


def _system(spec: AuditSpec) -> Facts:
    if spec.task:
        return [("System under audit", "The model below, in Evenhand’s own prompt")]
    if (system := spec.system) is None:
        return []
    settings = {"Request body": system.body, "Parameters": system.parameters}
    return [
        ("System under audit", system.description),
        ("Its revision", system.revision),
        ("Its commit, or its files’ hash", system.commit or ""),
        ("Columns that it reads", ", ".join(system.columns)),
        ("Headers sent", ", ".join(system.headers_env)),
        ("Keys sent in the URL or body", ", ".join([*system.query_env, *system.body_env])),
        *((name, json.dumps(sent, ensure_ascii=False)) for name, sent in settings.items() if sent),
        ("Field of the reply", spec.output.path or ""),
    ]


def _reading(results: Results) -> str:
    reading, output = results.findings.reading, results.audit.spec.output
    parts = {
        "Score": output.positive in results.probability_classes
        and f"the probability of “{output.positive}”",
        "Range of scores": reading.bounds and " to ".join(map(number, reading.bounds)),
        "Threshold": reading.bounds
        and ("none" if reading.threshold is None else number(reading.threshold)),
        "Selected": reading.top and best_scores(reading.top, output.top_within),
        "Positive class": reading.positive,
        "Favourable answer": reading.favourable,
        "Lowest acceptable ratio": not reading.graded and (reading.min_ratio or "none"),
    }
    return "\n".join(f"{name}: {value}" for name, value in parts.items() if value)


def _grouping(grouping: Grouping | None) -> str:
    if grouping is None or not grouping.columns:
        return "none"
    bins = [f"{column} in bins {', '.join(edges)}" for column, edges in grouping.bins.items()]
    merged = [
        f"{column} “{name}” is {', '.join(values)}"
        for column, groups in grouping.groups.items()
        for name, values in groups.items()
    ]
    return "\n".join([grouping.title, *bins, *merged])


def _swap(swap: SwapSpec | None) -> str:
    chosen = swap.model_dump(mode="json", exclude_defaults=True) if swap else {}
    return "\n".join(f"{key} = {value}" for key, value in chosen.items())


def _model(model: ModelSpec) -> str:
    where = f"at {model.base_url}" if model.base_url else f"from {model.weights_used}"
    versions = {"API version": model.api_version, "revision": model.revision}
    return ", ".join([f"{model.title} {where}", *(f"{k} {v}" for k, v in versions.items() if v)])


def _accepted(dialect: Dialect | None) -> str:
    if dialect is None:
        return "not recorded"
    parameters = {
        dialect.token_limit: True,
        "temperature": dialect.temperature,
        "seed": dialect.seed,
        f"top_logprobs {dialect.top_logprobs or ''}".strip(): dialect.top_logprobs > 0,
        "grammar": dialect.grammar,
        "reasoning off": dialect.reasoning_off,
        "storage off": dialect.store_off,
    }
    used, unused = (
        ", ".join(name for name, taken in parameters.items() if taken is wanted) or "none"
        for wanted in (True, False)
    )
    return f"Accepted: {used}.\nNot used: {unused}."
