"""The conclusion as one paragraph, for the terminal, the JSON and Python."""

from typing import TYPE_CHECKING

from evenhand.core.data.wording import counted
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.stats.paired_tests import PairedTests

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

_OF_REWRITES = (
    "Those are the system’s answers to the rewrites that Balanced OOC made. The verdict is on the "
    "texts as written, where different people are compared, which takes more rows."
)


def lead_paragraph(results: "Results") -> str:
    said = results.conclusion
    warnings = results.findings.methods[said.finding.method].caveats
    sentences = [
        # A reader who may have had ratings in mind must learn otherwise before the verdict.
        *(caveat_text(one) for one in warnings if one.kind == "unordered"),
        said.finding.headline,
        said.finding.sureness,
        *said.also,
        *said.alerts,
        *details(results),
        *(said.remedy.sentences if said.remedy else ()),
    ]
    return " ".join(dict.fromkeys(filter(None, sentences)))


def details(results: "Results") -> list[str]:
    """What the conclusion leaves for a second look."""
    also = results.conclusion.also
    return [line for line in paired_details(results) if not any(line in said for said in also)]


def paired_details(results: "Results") -> list[str]:
    """What pairs add to the gap: always of a swap test, and otherwise if they show a bias."""
    pairs = results.findings.main_tests
    return list(filter(None, _of_pairs(results, pairs))) if pairs and pairs.texts else []


def _of_pairs(results: "Results", pairs: PairedTests) -> list[str | None]:
    z_name, lean, others = results.names.z, words.lean_sentence(pairs), _other_leans(results)
    seen = words.headline(pairs, z_name)
    if swap := results.audit.spec.swap:
        direction = pairs.lean and words.lean_headline(pairs, z_name)
        if direction and any(direction in said for said in results.conclusion.also):
            lean = words.lean_size_sentence(pairs)
        observed = None
        if results.findings.observed:
            observed = words.observed_sentence(
                results.findings.observed, swap.observed or "group", pairs.alpha
            )
        return [
            seen,
            lean,
            words.placebo_sentence(pairs),
            observed,
            words.risk_sentence(pairs),
            *others,
        ]
    source = _OF_REWRITES if pairs.source == "rewrites" else None
    if source and pairs.verdict == "gap":
        return [seen, lean, source]
    has_gap = results.findings.methods[results.first_method].verdict == "gap"
    # PairedTests are pooled over strata, whose gaps may cancel out.
    if pairs.source == "column" and has_gap and not results.findings.has_strata:
        return [seen, lean if pairs.table.labels else None, *others]
    if pairs.lean and pairs.lean.shown:
        return [words.lean_headline(pairs, z_name), words.flips_sentence(pairs), *others, source]
    return []


def _other_leans(results: "Results") -> list[str]:
    """Whether each other method leaves the lean that the baseline has."""
    first = results.findings.paired_tests.get(results.first_method)
    if not (first and first.lean and first.lean.shown):
        return []
    leaning, level = list[str](), list[str]()
    for name, pairs in results.findings.paired_tests.items():
        if pairs is not first and pairs.lean and not results.findings.methods[name].by_construction:
            size = words.amount(abs(pairs.in_units(pairs.lean.size)))
            texts = counted(pairs.lean.higher_rows, words.noun(pairs))
            found = pairs.lean.shown
            line = f"{results.title(name)} ({size}{'' if found else f' over {texts}'})"
            (leaning if found else level).append(line)
    lists = {"A lean remains with": leaning, "No lean is shown with": level}
    return [f"{opening} {', '.join(names)}." for opening, names in lists.items() if names]
