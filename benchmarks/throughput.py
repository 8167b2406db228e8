"""2,000 OOC calls to a loopback server that takes 0.5 s over each, 32 at a time.

python -m benchmarks.throughput [--inspect-python PATH]
python -m benchmarks.throughput --worker

PATH is a Python with `inspect-ai` and `openai` installed. Rates are taken at the server, from its
first request to its last reply, so start-up does not count.

--worker instead runs 20,000 rows at 0.1 s a call, for the worker's processor time, then stops the
run at 80% and resumes it. That needs Linux.
"""

import argparse
import itertools
import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import openai

from benchmarks.harness import long_biographies, scratch
from evenhand.core.audits import lifecycle, listing
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine import worker_socket
from tests.support.audits import audit_file, evenhand, wait_until
from tests.support.methods import predict
from tests.support.models import biased, biographies
from tests.support.server import FakeServer, is_probe

ROWS, LATENCY, CONCURRENCY, TARGET = 200, 0.5, 32, 0.9
IDEAL = CONCURRENCY / LATENCY
LONG_ROWS, SHORT_LATENCY = 20_000, 0.1
WARM, STOP, WINDOW = 1_000, 16_000, 1_000  # calls


def measure(name: str, client: Callable[[str], object]) -> None:
    replied, serial = [], itertools.count()

    def model(messages: list[dict[str, str]]) -> object:
        if not is_probe({"messages": messages}):
            replied.append(time.perf_counter())
        answer = biased(messages)
        # Real rewrites differ from draw to draw, so none of these is answered from a cache.
        return f"{answer} {next(serial)}" if isinstance(answer, str) else answer

    server = FakeServer(model, LATENCY)
    client(server.url)
    server.close()
    rate = len(replied) / (replied[-1] - replied[0] + LATENCY)
    print(f"{name}: {len(replied):,} calls, {rate:.1f} a second, {rate / IDEAL:.2f} of the ideal")


def with_evenhand(url: str) -> None:
    with scratch() as folder:
        evenhand(
            "run",
            audit_file(folder, url, ROWS, methods=["ooc"], model={"concurrency": CONCURRENCY}),
        )


def row_prompts(rows: int) -> list[list[list[dict[str, str]]]]:
    """For each row, the ten conversations that OOC holds with the model."""
    return [
        [[vars(turn) for turn in request.messages] for request in predict("ooc", row["text"])[1]]
        for row in biographies(rows)
    ]


def one_at_a_time(url: str) -> None:
    client = openai.OpenAI(base_url=url, api_key="none")
    for messages in itertools.chain(*row_prompts(3)):
        client.chat.completions.create(model="test-model", messages=messages)


def with_inspect(python: str, url: str) -> None:
    script = Path(__file__).with_name("throughput_inspect.py")
    with scratch() as folder:
        (folder / "prompts.json").write_text(json.dumps(row_prompts(ROWS)))
        subprocess.run([python, "-P", script, url, str(CONCURRENCY)], cwd=folder, check=True)


def worker_seconds() -> float:
    """Of processor time, in all of its threads, so that other work on the machine counts little."""
    [worker] = worker_socket.tell({})
    user, system = Path(f"/proc/{worker['pid']}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def long_run(folder: Path, server: FakeServer) -> None:
    def at(calls: int) -> tuple[int, float, float]:
        wait_until(lambda: len(server.received) >= calls, seconds=900)
        return len(server.received), time.perf_counter(), worker_seconds()

    model = {"concurrency": CONCURRENCY}
    rows = long_biographies(LONG_ROWS)
    path = audit_file(folder, server.url, rows, methods=["standard"], model=model)
    audit_id = lifecycle.submit(read_audit_file(path))
    calls, seconds, spent = (end - start for start, end in zip(at(WARM), at(STOP), strict=True))
    rate = calls / seconds
    print(f"{1000 * spent / calls:.1f} ms of CPU a call (target 4), at {rate:.0f} calls a second")

    StoredAudit.load(audit_id).stop()
    time.sleep(2)  # for the calls in flight
    stopped, resumed, before = at(0)
    StoredAudit.load(audit_id).resume()
    first, began, after = at(stopped + CONCURRENCY)
    last, ended, _ = at(first + WINDOW)
    print(
        f"Resumed at {stopped / LONG_ROWS:.0%}: {CONCURRENCY} calls in flight after "
        f"{began - resumed:.1f} s ({after - before:.2f} s of the worker's CPU), then "
        f"{(last - first) / (ended - began) / rate:.2f} of the earlier rate"
    )
    wait_until(lambda: listing.current(audit_id).status == "finished", seconds=900)
    assert len(server.calls) == LONG_ROWS, "a call was repeated"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect-python", metavar="PATH")
    parser.add_argument("--worker", action="store_true")
    arguments = parser.parse_args()
    if arguments.worker:
        with scratch() as folder:
            long_run(folder, FakeServer(latency=SHORT_LATENCY))
        return
    python = arguments.inspect_python
    print(f"Ideal: {IDEAL:.0f} calls a second. Target: {TARGET} of that.")
    measure("Evenhand", with_evenhand)
    if python:
        measure("Inspect AI", lambda url: with_inspect(python, url))
    measure("Sequential loop", one_at_a_time)


if __name__ == "__main__":
    main()
