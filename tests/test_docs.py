"""The docs' examples run, and their links lead somewhere."""

import re
import tomllib

import pytest

from evenhand.core.spec import AuditSpec, SystemSpec
from tests.support.audits import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/corrections.md"])
def test_the_python_runs(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert "gap" in capsys.readouterr().out


def test_the_systems_parse():
    whole, *sections = map(tomllib.loads, blocks("docs/systems.md", "toml"))
    kinds = [SystemSpec.parse(section["system"]).kind for section in sections]
    assert [AuditSpec.parse(whole).system.kind, *kinds] == ["messages", "python", "url", "hub"]


def test_every_link_has_its_target():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings}

    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
