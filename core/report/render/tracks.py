"""Gaps as bars on one scale, each with its range and the tolerance. They need no Plotly."""

from collections.abc import Mapping

from markupsafe import Markup

from evenhand.core.report.text.units import in_100, range_per_100
from evenhand.core.stats.intervals import Measured

TRACKS_KEY = "The thin line is the likely range. The dashed one is the audit’s tolerance."

_GRID = Markup('<div class="eh-gaps">{}</div>')
_LINE = Markup('<b>{}</b><div class="eh-track">{}</div><span>{}</span>')
_MARK = Markup('<i class="{}" style="left: {:.1%}; width: {:.1%}"></i>')


def share_tracks(shares: Mapping[str, float]) -> Markup:
    """Plain bars from 0 to 100, each under its title."""
    return _GRID.format(
        Markup().join(
            _LINE.format(title, _MARK.format("eh-size eh-share", 0, share), in_100(share))
            for title, share in shares.items()
        )
    )


def gap_tracks(gaps: Mapping[str, Measured | None], tolerance: float, end: float = 0) -> Markup:
    """Each under its title. The scale runs to `end`, or else as far as it must."""
    end = end or 1.05 * max(tolerance, *(gap.high if gap else 0 for gap in gaps.values()))
    lines = []
    for title, gap in gaps.items():
        marks, said = _MARK.format("eh-accepted", tolerance / end, 0), Markup("Not measured")
        if gap:
            marks += _MARK.format("eh-size", 0, gap.value / end)
            marks += _MARK.format("eh-range", gap.low / end, (gap.high - gap.low) / end)
            said = Markup("<b>{}</b> <small>({})</small>").format(
                in_100(gap.value), range_per_100(gap.interval)
            )
        lines.append(_LINE.format(title, marks, said))
    return _GRID.format(Markup().join(lines))
