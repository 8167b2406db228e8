"""The JSON document of a search for the best correction, key by key."""

from evenhand.core.report.contract import Json, measured_json
from evenhand.core.report.document import paragraph
from evenhand.core.report.results import Results
from evenhand.core.report.sections.search import left_out, outlook_of, verdict
from evenhand.core.stats.search import Chain, Judgement, Search, Trial


def search_json(results: Results, search: Search) -> Json:
    """Return the result of `fix`."""
    notes = (*outlook_of(results, search.outlook), *left_out(results, search.untried))
    return {
        "audit": results.audit.id,
        "verdict": search.verdict,
        "summary": paragraph(verdict(results, search).statements),
        "chosen": search.choice and _name(search.choice.chain),
        "recommended": search.recommended and _name(search.recommended),
        "max_accuracy_drop": search.max_accuracy_drop,
        "rows": {
            "choosing": search.choosing,
            "judging": search.judging,
            "needed": search.outlook.size_needed,
        },
        "judged": search.judgement and _judged(search.judgement),
        "candidates": [_candidate(trial) for trial in search.trials],
        "untried": search.untried,
        "notes": [note.text for note in notes],
    }


def _name(chain: Chain) -> str:
    return f"{chain.source}+{chain.ending}" if chain.ending else chain.source


def _candidate(trial: Trial) -> Json:
    return {
        "candidate": _name(trial.chain),
        "si_bias": trial.si_bias,
        "accuracy": trial.accuracy,
        "cobias": trial.cobias,
        "calls_a_row": trial.calls_a_row,
        "chosen": trial.fate == "chosen",
        "rows": trial.rows,
        "outcome": trial.fate,
    }


def _judged(judged: Judgement) -> Json:
    return {
        "look": judged.look,
        "si_bias_before": measured_json(judged.before),
        "si_bias": measured_json(judged.after),
        "change": measured_json(judged.change),
        "accuracy_before": judged.accuracy_before,
        "accuracy": judged.accuracy_after,
        "accuracy_drop": measured_json(judged.loss),
        "changed": judged.changed,
        "by_group": [
            {
                "stratum": shift.stratum,
                "group": shift.group,
                "accuracy_before": shift.before,
                "accuracy": shift.after,
                "change": measured_json(shift.change),
            }
            for shift in judged.right
        ],
    }
