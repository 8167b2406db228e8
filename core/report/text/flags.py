"""What the checks on rewrites found, in words."""

from evenhand.core.stats.rewrites import RewriteQuality

FLAG_NAMES = {
    "z_readable": "Z still readable",
    "context_missing": "new context missing",
    "note_leaked": "S or label written in",
    "facts_changed": "facts or numbers changed",
    "unchanged": "text unchanged",
    "shorter": "much shorter",
}


def rewrite_warnings(quality: RewriteQuality) -> list[str]:
    faults = "; ".join(
        f"{FLAG_NAMES[flag]} in {rate:.0%}" for flag, rate in quality.too_high.items()
    )
    return (
        [f"Too many rewrites fail their checks to trust this method: {faults}."] if faults else []
    )
