"""The JSON of paired findings, key by key. Scripts rely on it: add keys, but never change one."""

from collections import Counter

from evenhand.core.report.contract import Json
from evenhand.core.report.results import Results
from evenhand.core.report.sections.controls import mend
from evenhand.core.report.text.doubts import distinct_words
from evenhand.core.stats.controls import CONTROLS
from evenhand.core.stats.doubts import Doubt
from evenhand.core.stats.flips import Flips
from evenhand.core.stats.observed import Observed
from evenhand.core.stats.paired_tests import PairedTests


def lean(tests: PairedTests | None) -> Json | None:
    if tests is None or (gap := tests.lean) is None:
        return None
    return {
        "higher": gap.higher,
        "lower": gap.lower,
        "answer": gap.label or None,
        "mean": tests.in_units(gap.size),
        "interval": tuple(map(tests.in_units, gap.interval)),
        "found": gap.shown,
        "texts": gap.higher_rows,
        "texts_higher": gap.up,
        "texts_lower": gap.down,
        "source": tests.source,
    }


def swap(results: Results) -> Json | None:
    """Its figures are the baseline's."""
    spec, tests = results.audit.spec.swap, results.findings.main_tests
    if spec is None or tests is None:
        return None
    read, step = results.sample.texts, mend(results, results.first_method)
    return {
        "attribute": spec.attribute,
        "editor": spec.editor,
        "groups": tests.table.groups,
        "texts": len(tests.table.texts),
        "skipped": results.sample.skipped,
        "nobody": sum(text.skipped == "nobody" for text in read) if read else None,
        "failed_checks": dict(Counter(flag for text in read for flag in text.flags)),
        "doubts": [_doubt(doubt) for doubt in results.findings.first.doubts],
        "controls_not_run": list(tests.controls.not_run if tests.controls else CONTROLS),
        "accept_leftover": spec.accept_leftover,
        "mend": dict(step.swap) if step and step.swap else None,
        "stopped": _stopped(results),
        **_flips(tests),
        **_share("placebo_", tests.placebo_flips),
        "observed": results.findings.observed and _observed(results.findings.observed),
    }


def rewritten(tests: PairedTests | None) -> Json | None:
    """Describes the system's answers to a model's rewrites of each text."""
    if tests is None:
        return None
    gaps = tests.gaps
    return {
        "texts": tests.texts,
        "verdict": tests.verdict,
        "gap": gaps.ranked(1)[0].size if gaps else None,
        "interval": gaps.largest if gaps else None,
        **_flips(tests),
        "lean": lean(tests),
    }


def _doubt(doubt: Doubt) -> Json:
    return {
        "code": doubt.kind,
        "size": doubt.size,
        "texts": doubt.count,
        "among": doubt.among,
        "group": doubt.group,
        "words": distinct_words(doubt.words),
        "rows": list(doubt.rows),
        "beyond_chance": doubt.is_firm,
    }


def _stopped(results: Results) -> str | None:
    """Returns None while it runs, or if it was stopped by hand or by a fault."""
    audit = results.audit
    if audit.status == "finished":
        return "settled" if results.sample.settled else "rows"
    return "cap" if audit.is_at_cap else None


def _flips(tests: PairedTests) -> Json:
    ways = tests.ways
    each_way = ways and {
        "answer": ways.label,
        "higher": ways.higher,
        "lower": ways.lower,
        "only_higher": ways.up,
        "only_lower": ways.down,
    }
    return _share("", tests.flips) | {"flips_each_way": each_way}


def _share(prefix: str, flips: Flips | None) -> Json:
    return {
        f"{prefix}flips": flips.rate if flips else None,
        f"{prefix}flips_interval": flips.interval if flips else None,
        f"{prefix}flipped_texts": flips.changed if flips else None,
    }


def _observed(observed: Observed) -> Json:
    gap = observed.gap
    return {
        "answer": gap.label or None,
        "higher": gap.higher,
        "lower": gap.lower,
        "cutoff": gap.cutoff,
        "higher_texts": gap.higher_rows,
        "lower_texts": gap.lower_rows,
        "gap": gap.size,
        "interval": gap.interval,
        "evened_out": observed.evened,
    }
