"""HTML from the files in `template/`, with every value escaped."""

from pathlib import Path

import jinja2

TEMPLATES = Path(__file__).with_name("template")

_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(name: str, **values: object) -> str:
    return _environment.get_template(name).render(values)
