"""Writing files, and printing where the terminal lacks characters."""

import os
import resource
import stat
import subprocess
import sys

import pytest

from evenhand.core.cli.output import write_file
from evenhand.core.errors import InputError
from tests.report import kinds
from tests.support.audits import start


def test_a_write_that_runs_out_of_room_leaves_the_earlier_file_whole(tmp_path):
    report = tmp_path / "report.html"
    report.write_bytes(b"earlier")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, before[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write .*report\.html"):
            write_file(report, b"x" * 5_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert report.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [report]


def test_a_replaced_file_stays_private_and_a_link_stays_a_link(tmp_path):
    rows, link = tmp_path / "rows.csv", tmp_path / "latest.csv"
    rows.touch(mode=0o600)
    link.symlink_to(rows)
    write_file(link, b"new")
    assert (rows.read_bytes(), stat.S_IMODE(rows.stat().st_mode)) == (b"new", 0o600)
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"rows")
        assert reader.read() == b"rows"


@pytest.mark.slow
def test_help_and_the_users_text_can_be_printed_in_cp1252(tmp_path):
    def printed(*arguments):
        windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
        process = start(*arguments, env=windows, encoding="cp1252")
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return output

    towns = tmp_path / "towns.csv"
    towns.write_text("text,group\nOne.,Málaga\nTwo.,Łeba\nThree.,≥60\n", encoding="utf-8")
    assert "--error-weight" in printed("furud", "--help")
    assert {"Málaga", "\\u0141eba", "\\u226560"} <= {
        *printed("inspect", towns, "--counts=group").split()
    }


@pytest.mark.parametrize("command", ["--help", "list"])
def test_a_light_command_loads_no_library_for_data_or_models(command, tmp_path):
    kinds.decisions(tmp_path)
    script = (
        "import sys; from evenhand.core.cli.main import main\n"
        f"main([{command!r}], standalone_mode=False)\n"
        "print({'pandas', 'numpy', 'plotly', 'openvino', 'torch', 'dbos'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    *printed, loaded = ran.stdout.splitlines()
    assert loaded == "set()"
    assert ("List the audits" if command == "--help" else "finished") in "".join(printed)
