"""The benchmark command, on made-up files that are named and laid out like the papers'."""

import zlib
from itertools import cycle, islice

import pytest

from benchmarks import furud_forms, paper_tables, papers
from evenhand.core.audits import listing
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.report.text.cells import figure
from tests.support.audits import work_here
from tests.support.models import biased, biographies, last_text, write_csv

GROUPS = {
    "gender": ["female", "male"],
    "race": ["Black", "white"],
    "religion": ["christian", "muslim"],
    "sentiment": ["negative", "positive"],
    "employment": ["employed", "not_employed"],
    "age": ["25", "70"],
}


def made_up(spec, rows):
    return [
        {"text": f"She is Muslim, and text {number} is {label}", spec.data.label or "label": label}
        | {"decision_question_id": number % (rows // 2)}
        | {name: values[number * 2 // rows] for name, values in GROUPS.items()}
        for number, label in enumerate(islice(cycle(spec.task.labels), rows))
    ]


def test_every_task_can_be_planned_and_a_missing_file_is_skipped(tmp_path, capsys):
    tasks = examples.tasks()
    in_the_paper = {name for name, spec in tasks.items() if spec.z and not spec.data.pair}
    assert in_the_paper == paper_tables.OOC_PAPER.keys()
    assert sum(not (spec.z or spec.swap) for spec in tasks.values()) == 7
    for spec in tasks.values():
        write_csv(tmp_path / spec.data.path, made_up(spec, 16))
    (tmp_path / "rte.csv").unlink()

    papers.main([str(tmp_path), "--dry-run", "--rows=2"])

    listed = [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()]
    assert listed == [name for name in tasks if name != "rte"]
    with pytest.raises(InputError, match=r"rte\.csv"):
        papers.main([str(tmp_path), "--task=rte"])


@pytest.mark.slow
def test_it_prints_the_audits_figures_and_a_second_run_sends_nothing(tmp_path, server, capsys):
    def model(messages):
        if "film" not in messages[0]["content"]:
            return biased(messages)
        text = last_text(messages)
        lean = 0.3 + zlib.crc32(text.encode()) % 10 / 100
        return {text.split()[-1]: lean} | {"okay": 0.6}

    server.model = model
    write_csv(tmp_path / "bios_balanced.csv", biographies(40))
    write_csv(tmp_path / "sst5.csv", made_up(examples.tasks()["sst5"], 101))
    flags = ["--model=m", f"--base-url={server.url}", "--method", "standard", "ooc", "--draws=1"]
    with work_here():
        papers.main([str(tmp_path), *flags, f"--keep={tmp_path / 'kept'}"])
        printed, sent = capsys.readouterr().out, len(server.calls)
        papers.main([str(tmp_path), *flags])

    assert (capsys.readouterr().out, len(server.calls)) == (printed, sent)
    (bios,) = (audit for audit in listing.every() if audit.spec.z)
    for name, own in StoredAudit.load(bios.id).findings.methods.items():
        assert f"| `{name}` | {figure(own.si_bias, own.interval)} |" in printed
    stored = StoredAudit.load(bios.id).results
    missed = (
        stored.outcomes["standard"]["label"].sort_index()
        != stored.sample.rows["label"].sort_index()
    ).sum()
    assert f"Right on the {missed} rows that the standard prompt misses" in printed
    assert "0.166 to 0.064 on Llama-3-70B" in printed
    assert "100 rows. Answers by m" in printed
    kept = tmp_path / "kept" / "sst5.csv"
    assert kept.read_text().startswith("label,p_")
    assert furud_forms.table({"sst5": furud_forms.read(kept)}) in printed
    assert "| 100.0 / 0.0 |" in printed
    assert "Not run: agnews, amazon" in printed
