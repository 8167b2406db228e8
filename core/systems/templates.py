"""Fill in a template in one pass, so that braces in a user's text stay as they are."""

import re

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, **values: str) -> str:
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)
