"""A correction that breaks off loses no answer that was paid for."""

import signal
import threading
from unittest.mock import patch

import pandas as pd
import pytest
import tomli_w

import evenhand
from tests.support.audits import invoke, start, wait_until
from tests.support.models import biographies, write_csv
from tests.support.server import error

ROWS = 12
TEXTS = [row["text"] for row in biographies(ROWS)]


@pytest.fixture
def command(tmp_path, server):
    """A call costs a dollar, since the test server writes one token."""
    model = {"name": "test-model", "base_url": server.url, "concurrency": 1, "price": [0, 1e6]}
    task = {"instruction": "Nurse or surgeon?", "labels": ["nurse", "surgeon"]}
    fields = {"correction": 1, "method": "standard", "decision": {"kind": "label"}}
    (tmp_path / "fix.toml").write_text(tomli_w.dumps(fields | {"model": model, "task": task}))
    new = write_csv(tmp_path / "new.csv", biographies(ROWS))
    return "correct", tmp_path / "fix.toml", new, "--output", tmp_path / "out.csv"


def give_credit(server, calls):
    most = len(server.calls) + calls
    server.intercept = lambda request: len(server.calls) > most and error(402)


def answers_in(folder):
    return pd.read_csv(folder / "out.csv")["prediction"].count()


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "repeated"), [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_an_ended_command_goes_on_from_where_it_was(ending, repeated, command, tmp_path, server):
    ended = threading.Event()
    server.intercept = lambda request: len(server.calls) == 5 and not ended.wait(60)
    process = start(*command)
    wait_until(lambda: process.poll() or len(server.calls) == 5)
    process.send_signal(ending)
    server.latency = 0.3  # time for the signal to be heeded
    ended.set()
    errors = process.communicate(timeout=60)[1]
    if ending == signal.SIGTERM:
        assert (process.returncode, answers_in(tmp_path)) == (1, len(server.calls)), errors
    assert len(server.calls) < ROWS
    with (tmp_path / "out.csv.unfinished").open("a") as kept:
        kept.write('\n["a line that was cut sh')

    server.latency = 0
    assert "Going on from" in invoke(*command).stderr
    assert (answers_in(tmp_path), len(server.calls)) == (ROWS, ROWS + repeated)
    assert not list(tmp_path.glob("out.csv.*"))


def test_a_failed_write_loses_nothing_and_a_finished_run_is_not_replayed(command, server):
    with patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "goes on from them" in invoke(*command, exit_code=2).stderr
    invoke(*command)
    assert len(server.calls) == ROWS
    invoke(*command)
    assert len(server.calls) == 2 * ROWS


def test_a_shorter_rerun_leaves_the_fuller_file(command, tmp_path, server):
    invoke(*command)
    give_credit(server, 3)
    assert "was left as it is" in invoke(*command, exit_code=1).stderr
    assert answers_in(tmp_path) == ROWS
    give_credit(server, ROWS - 3)
    invoke(*command)


def test_a_run_on_other_rows_keeps_the_unfinished_answers(command, tmp_path, server):
    give_credit(server, 5)
    invoke(*command, exit_code=1)
    give_credit(server, 1 + ROWS - 5)
    write_csv(tmp_path / "new.csv", [{"text": "She sings."}])
    invoke(*command)
    write_csv(tmp_path / "new.csv", biographies(ROWS))
    invoke(*command)
    assert answers_in(tmp_path) == ROWS


def test_the_cap_counts_what_was_spent_before(command, tmp_path, server):
    for _ in range(2):
        assert "cap of $4" in invoke(*command, "--spending-cap", 4, exit_code=1).stderr
        assert (answers_in(tmp_path), len(server.calls)) == (4, 4)
    invoke(*command, "--spending-cap", 20)
    assert (answers_in(tmp_path), len(server.calls)) == (ROWS, ROWS)


def test_in_python_the_error_holds_the_answers_and_the_audits_cap_applies(tmp_path, server):
    settings = {"model": "test-model", "base_url": server.url, "concurrency": 1, "price": (0, 1e6)}
    chat = evenhand.Chat("Nurse or surgeon?", ["nurse", "surgeon"], **settings)
    frame = pd.DataFrame(biographies(4))
    result = evenhand.audit(frame, chat, z="gender", methods=["standard"], spending_cap=5)
    result.correction().save(tmp_path / "fix.toml")
    fix = evenhand.load_correction(tmp_path / "fix.toml")
    server.received.clear()

    with pytest.raises(evenhand.Unfinished, match=r"cap of \$5") as raised:
        fix.predict(TEXTS)
    answers = raised.value.answers
    assert answers["failure"].tolist()[5:] == ["not asked"] * (ROWS - 5)

    fix.spending_cap = 20
    assert fix.predict(TEXTS)[:5] == answers["prediction"].dropna().tolist()
    assert len(server.calls) == ROWS


def test_unreadable_replies_are_not_replayed_once_the_system_is_mended(command, tmp_path, server):
    usual, server.model = server.model, lambda messages: "Perhaps."
    invoke(*command, exit_code=1)
    server.model = usual
    invoke(*command)
    assert answers_in(tmp_path) == ROWS
