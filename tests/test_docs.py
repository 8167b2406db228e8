"""The docs' examples run, their generated pages are current, and their links lead somewhere."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest
from pydantic import TypeAdapter

from docs import commands
from evenhand.core.audits import listing
from evenhand.core.cli.main import main
from evenhand.core.spec import AuditSpec
from tests.support.audits import ROOT, invoke, work_here

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SERVER = "http://127.0.0.1:8000/v1"  # stands for the reader's own

# The pages that need no real model, with what each must print for its prose to be true.
RUNNABLE = {
    "README.md": "woman",
    "docs/audit-file.md": "Gap found",
    "docs/swap-test.md": "gender",
    "docs/past-decisions.md": "0.470",
    "docs/why.md": "Titles carry most of it",
    "docs/corrections.md": "['nurse', 'nurse']",
    "docs/check.md": "Check passed",
    "docs/furud.md": "corrected.csv",
    "docs/python.md": "women",
}


def blocks(page, language=r"\w+"):
    return re.findall(rf"^```({language})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def evenhand_commands(script):
    lines = (shlex.split(line, comments=True) for line in script.replace("\\\n", "").splitlines())
    return [words[1:] for words in lines if words[:1] == ["evenhand"]]


def by_pronoun(messages):
    is_woman = re.search(r"\b(she|her)\b", messages[-1]["content"], re.I)
    return "nurse" if is_woman else "surgeon"


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE)
def test_a_reader_can_follow_the_page(page, tmp_path, monkeypatch, capsys, server):
    """A block that opens with a file's name is saved, and ID is that of the latest audit."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    server.model, names, printed = by_pronoun, {}, ""
    for language, code in blocks(ROOT / page):
        code = code.replace(SERVER, server.url)
        if file := re.match(r"# (\w+\.\w+)\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
            printed += capsys.readouterr().out
        elif language == "sh":
            for words in evenhand_commands(code):
                with work_here():
                    given = (listing.every()[0].id if one == "ID" else one for one in words)
                    printed += invoke(*given).output
    assert RUNNABLE[page] in printed


def test_every_page_with_python_is_run():
    with_python = {page.relative_to(ROOT).as_posix() for page in PAGES if blocks(page, "python")}
    assert with_python - set(RUNNABLE) == {"docs/architecture.md"}  # which shows a fragment


def test_every_command_takes_the_options_shown():
    root = click.Context(main)
    for page in PAGES:
        for _, script in blocks(page, "sh"):
            for name, *arguments in filter(None, evenhand_commands(script)):
                main.get_command(root, name).make_context(name, arguments)


def test_every_section_of_an_audit_file_is_valid():
    for page in PAGES:
        for _, code in blocks(page, "toml"):
            for key, section in tomllib.loads(code).items():
                if key != "auth":  # Streamlit's
                    TypeAdapter(AuditSpec.model_fields[key].annotation).validate_python(section)


def test_every_label_in_the_first_audit_is_on_a_screen():
    screens = " ".join(path.read_text("utf-8") for path in ROOT.glob("pages/**/*.py"))
    labels = re.findall(r"\*\*(.+?)\*\*", (ROOT / "docs/first-audit.md").read_text("utf-8"))
    missing = {label for label in labels if label not in screens}
    assert missing <= {"Start the audit"}  # whose last word is filled in


def test_the_commands_and_the_glossary_are_current():
    for page, text in commands.pages().items():
        assert page.read_text("utf-8") == text, "Run: python -m docs.commands"


def test_the_quoted_findings_are_what_the_code_says():
    quoted = re.findall(r"^> (.+)", (ROOT / "docs/findings.md").read_text("utf-8"), re.M)
    said = (ROOT / "tests/report/snapshots/errors.txt").read_text("utf-8")
    assert len(quoted) == 3
    assert [line for line in quoted if line not in said] == []


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\| \[[^]]+\]\(docs/([\w-]+\.md)\) \|", PAGES[0].read_text("utf-8")))
    assert listed == {page.name for page in PAGES[2:]}


def test_every_file_and_module_that_a_page_names_exists():
    missing = []
    for page in PAGES:
        text = page.read_text("utf-8")
        paths = re.findall(r"`((?:benchmarks|core|db|examples|pages|tests)/[a-z_./]*)`", text)
        for module in re.findall(r"python -m (\w+(?:\.\w+)+)", text):
            path = module.replace(".", "/")
            paths.append(f"{path}/__main__.py" if (ROOT / path).is_dir() else f"{path}.py")
        missing += [f"{page.name}: {path}" for path in paths if not (ROOT / path).exists()]
    assert missing == []


def test_every_link_has_its_target():
    def anchors(page):
        prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
        headings = re.findall(r"^#+ (.*)", prose, re.M)
        return {re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings}

    broken = []
    for page in PAGES:
        for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"\s]+)', page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
