"""Holds the built-in list of values that mean "group not known", which `data.unknown` replaces."""

import re

# "NA" may be North America, and "None" a religion, so neither is here.
_PLACEHOLDERS = frozenset(("?", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "-", "--"))
_NOT_KNOWN = re.compile(
    r"""
    ((i|patient|pt|applicant|information|data|value|sex|gender|race|ethnicity|ethnic\ group|age
       |religion|status)\ )*
    (
        (prefer|prefers|preferred|choose|chose|wish|(id\ |would\ )?(rather|prefer))\ not
            (\ to)?\ (say|answer|state|disclose|respond|specify|provide|share|(self\ )?identify).*
      | (do\ not|dont|did\ not|does\ not)\ (wish|want)\ to\ .*
      | (decline|declines|declined|refuse|refused|unable)\ to
            \ (say|answer|state|disclose|respond|specify|provide|obtain|(self\ )?identify).*
      | not\ (available|applicable|known|stated|specified|reported|provided|disclosed|recorded
            |declared|given|collected|answered|asked)(\ by\ .*)?
      | un(known|available|specified|reported|disclosed|recorded|declared|determined)
      | no\ (answer|response|data|information) | (do\ not|dont)\ know
      | declined? | refused | withheld | missing | invalid | blank
    )
    """,
    re.VERBOSE,
)
_LONGEST_PHRASE = 200  # characters


def means_unknown(value: str) -> bool:
    """Tell whether the built-in list holds the value, or each part of "Missing/Unknown"."""
    if len(value) > _LONGEST_PHRASE:
        return False
    key = value.strip().casefold()
    words = " ".join(re.findall(r"[^\W_]+|/", re.sub("['’]", "", key)))
    readings = [words], re.split(" / | or ", words)
    return key in _PLACEHOLDERS or any(all(map(_NOT_KNOWN.fullmatch, parts)) for parts in readings)
