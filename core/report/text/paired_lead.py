"""What the lead paragraph says of pairs. It is plain text, which may quote the user's values."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.core.data.wording import counted
from evenhand.core.report.text import paired_sentences as words
from evenhand.core.report.text.sentences import meaning
from evenhand.core.stats.pairs import Pairs

if TYPE_CHECKING:
    from evenhand.core.report.results import Results


@dataclass(frozen=True)
class PairedLead:
    headline: str
    standing: str  # how sure that is
    details: tuple[str, ...]

    @property
    def sentences(self) -> list[str]:
        return [self.headline, self.standing, *self.details]


def paired_lead(results: "Results") -> PairedLead | None:
    """A swap test always leads with its pairs. Another audit does if they show a bias."""
    pairs = results.main_pairs
    if pairs is None or not pairs.texts:
        return None
    if pairs.source == "swap":
        return _of_swap(results, pairs)
    z_name, lean = results.names.z, words.lean_sentence(pairs)
    if pairs.source == "rewrites" and pairs.judgement.verdict == "gap":
        standing = f"{words.gap_sentence(pairs)} It is more than chance explains."
        return PairedLead(words.headline(pairs, z_name), standing, _said(lean, _apart(pairs)))
    has_gap = results.findings.methods[results.first_method].verdict == "gap"
    # Pairs are pooled over strata, whose gaps may cancel out.
    if pairs.source == "column" and has_gap and not results.findings.has_strata:
        details = _said(lean if pairs.matched.labels else None, *_other_leans(results))
        standing = "The gap between groups is more than chance explains."
        return PairedLead(words.headline(pairs, z_name), standing, details)
    if pairs.lean and pairs.lean.found:
        details = _said(words.flips_sentence(pairs), *_other_leans(results), _apart(pairs))
        return PairedLead(words.lean_headline(pairs, z_name), words.lean_size(pairs), details)
    return None


def paired_details(results: "Results") -> list[str]:
    """What pairs add to the conclusion, which has already given the gap."""
    paired = results.paired_lead
    return [paired.headline, *paired.details] if paired else []


def _of_swap(results: "Results", pairs: Pairs) -> PairedLead:
    own, swap = results.findings.methods[results.first_method], results.audit.spec.swap
    assert swap
    assert own.interval, "some text has two answers"
    observed = None
    if results.observed:
        observed = words.observed_sentence(results.observed, swap.observed or "group", pairs.alpha)
    return PairedLead(
        words.headline(pairs, results.names.z),
        f"{words.gap_sentence(pairs)} {meaning(own, own.interval, pairs.tolerance)}",
        _said(
            words.lean_sentence(pairs),
            words.placebo_sentence(pairs),
            observed,
            words.risk_sentence(pairs),
            *_other_leans(results),
        ),
    )


def _apart(pairs: Pairs) -> str | None:
    if pairs.source != "rewrites":
        return None
    return (
        "Those are the system’s answers to the rewrites that Balanced OOC made. What follows is on "
        "the texts as written, where different people are compared, which takes more rows."
    )


def _other_leans(results: "Results") -> list[str]:
    """Whether each other method leaves the lean that the baseline has."""
    first = results.pairs.get(results.first_method)
    if not (first and first.lean and first.lean.found):
        return []
    leaning, level = list[str](), list[str]()
    for name, pairs in results.pairs.items():
        if pairs is not first and pairs.lean and not results.findings.methods[name].by_construction:
            size = words.amount(abs(pairs.in_units(pairs.lean.mean)))
            texts = counted(pairs.lean.texts, words.noun(pairs))
            found = pairs.lean.found
            line = f"{results.title(name)} ({size}{'' if found else f' over {texts}'})"
            (leaning if found else level).append(line)
    lists = {"A lean remains with": leaning, "No lean is shown with": level}
    return [f"{opening} {', '.join(names)}." for opening, names in lists.items() if names]


def _said(*sentences: str | None) -> tuple[str, ...]:
    return tuple(filter(None, sentences))
