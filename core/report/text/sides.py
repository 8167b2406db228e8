"""Names the two sides of a gap. Groups that fare alike are named together."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.core.records import EVERYONE_ELSE, UNKNOWN
from evenhand.core.report.results import Results
from evenhand.core.report.text import gaps
from evenhand.core.report.text.names import are_people, people
from evenhand.core.stats.findings import Findings
from evenhand.core.stats.gaps import Gap
from evenhand.core.stats.interaction import COMBINATION, parts_of
from evenhand.core.stats.subgroups import Subgroup

_NAMED = 4
_SAME_WHEN_PRINTED = 0.005


@dataclass(frozen=True)
class Side:
    group: str  # whose rate the gap gives
    members: tuple[str, ...]
    name: str  # as it follows "for"
    subject: str  # as it opens a sentence
    is_plural: bool
    rate: str


class _Distances:
    """Holds the largest gap between each two groups, in the headline's stratum and answer."""

    def __init__(self, findings: Findings, method: str, gap: Gap) -> None:
        self._gap, self._gaps = gap, dict[frozenset[str], Gap]()
        for other in findings.methods[method].gaps:
            is_mirrored = findings.labels in ((gap.label, other.label), (other.label, gap.label))
            told = other.mirrored(gap.label) if is_mirrored else other
            if (told.stratum, told.label) == (gap.stratum, gap.label):
                self._gaps.setdefault(frozenset((told.higher, told.lower)), told)

    def size(self, *two: str) -> float:
        return gap.size if (gap := self._gaps.get(frozenset(two))) else 0.0

    def shown(self, *two: str) -> Gap | None:
        return gap if (gap := self._gaps.get(frozenset(two))) and gap.beyond_noise else None

    def fares_like(self, group: str, end: str, opposite: str) -> bool:
        is_nearer = self.size(group, end) < self.size(group, opposite)
        return self._gap.beyond_noise and is_nearer and not self.shown(group, end)

    def differs(self, group: str, end: str) -> bool:
        """Says whether it is shown to differ from that end in the way that the other end does."""
        gap = self.shown(group, end)
        return gap is not None and (gap.higher == end) == (self._gap.higher == end)


def of_gap(results: Results, method: str, gap: Gap) -> tuple[Side, Side]:
    """Return the side to name first, then the other."""
    findings, swap = results.findings, results.audit.spec.swap
    ends, between = gaps.sides(findings, gap), _Distances(findings, method, gap)
    groups = [group for group in findings.groups if group != UNKNOWN]
    near = {
        end: [g for g in groups if g == end or between.fares_like(g, end, opposite)]
        for end, opposite in (ends, ends[::-1])
    }
    parts = dict.fromkeys(ends, "")
    if swap and swap.attribute == COMBINATION and sum(map(len, near.values())) == len(groups):
        parts = {end: _shared_part(near[end], groups) for end in ends}
    if not any(parts.values()):
        near = {
            end: [g for g in near[end] if g == end or between.differs(g, opposite)]
            for end, opposite in (ends, ends[::-1])
        }
    is_whole = sum(map(len, near.values())) == len(groups)

    def side(end: str) -> Side:
        members, rate, name = near[end], gaps.printed_rates(gap)[end], parts[end]
        if any(between.size(group, end) > _SAME_WHEN_PRINTED for group in members):
            rate = f"{'up to' if end == gap.higher else 'as few as'} {rate}"
        if not name and is_whole and len(members) > _NAMED >= len(groups) - len(members):
            name = f"the other {len(members)} groups"
        if name:
            return Side(end, tuple(members), name, name, True, rate)
        return _listed(end, members, rate, "" if findings.sequential else results.names.z)

    first, second = map(side, ends)
    is_the_rest = len(first.members) > _NAMED >= len(second.members)
    return (second, first) if is_the_rest else (first, second)


def of_subgroup(results: Results, subgroup: Subgroup, gap: Gap) -> tuple[Side, Side]:
    """`gap` is the subgroup's own, turned as it is to be told."""
    rates, columns = gaps.printed_rates(gap), " and ".join(subgroup.columns)

    def side(group: str) -> Side:
        alone = _listed(group, [group], rates[group], columns)
        if not subgroup.across or group == EVERYONE_ELSE:
            return alone
        across = " of every {}" if are_people(group) else ", whatever their {},"
        subject = alone.subject + across.format(subgroup.across[0])
        return Side(group, (group,), alone.name, subject, True, alone.rate)

    first, second = gaps.sides(results.findings, gap)
    return side(first), side(second)


def _shared_part(members: Sequence[str], groups: Sequence[str]) -> str:
    """Names the members by their race or their gender, if they are all of its groups."""
    race, gender = parts_of(members[0])
    if len(members) > 1 and list(members) == [g for g in groups if parts_of(g)[1] == gender]:
        return f"{people(gender)} of every race"
    if len(members) > 1 and list(members) == [g for g in groups if parts_of(g)[0] == race]:
        return f"{race} women and men"
    return ""


def _listed(end: str, members: Sequence[str], rate: str, column: str) -> Side:
    """With a `column`, groups that are not plainly people are told as its values."""
    names = list(map(people, members))
    if len(names) > _NAMED:
        names.sort(key=lambda name: name != people(end))  # whose rate is given
        names[_NAMED - 1 :] = [f"{len(names) - _NAMED + 1} more"]
    *others, last = names
    name, either = (
        f"{', '.join(others)} {word} {last}" if others else last for word in ("and", "or")
    )
    if all(map(are_people, members)) or not column:
        return Side(end, tuple(members), name, name, bool(others) or are_people(end), rate)
    return Side(end, tuple(members), name, f"cases with {column} {either}", True, rate)
