"""What Evenhand adds to the systems that it calls, each beside a peer or a limit in the same run.

python -m benchmarks.library [--only NAME]...
"""

import argparse
import asyncio
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import pandas as pd

import evenhand
from benchmarks.harness import scratch, seconds
from benchmarks.real_systems import SENTIMENT, pipeline
from evenhand.core.api.frames import GivenFrame
from evenhand.core.audits.planning import plan
from evenhand.core.engine.endpoints import Endpoints
from evenhand.core.engine.run import Run
from evenhand.core.engine.store import MemoryStore
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.function import Caller
from tests.support.audits import ROOT, audit_file
from tests.support.audits import evenhand as command
from tests.support.models import biographies
from tests.support.server import FakeServer, Raw

ROWS, SERVICE_ROWS, LATENCY, CONCURRENCY = 20_000, 1_000, 0.25, 32


def best(work: Callable[[], object], tries: int = 3) -> float:
    return min(seconds(work) for _ in range(tries))


def importing() -> None:
    def running(statement: str) -> float:
        return best(lambda: subprocess.run([sys.executable, "-c", statement], check=True), 5)

    pandas = running("import pandas")
    print(f"import evenhand: {running('import evenhand') / pandas:.2f}× import pandas (limit 1.5×)")
    with scratch():
        for arguments in ("--help", "list"):
            line = [sys.executable, "-m", "evenhand", arguments]
            took = best(partial(subprocess.run, line, check=True, capture_output=True), 5)
            print(f"evenhand {arguments}: {took / pandas:.2f}× import pandas")
    print(f"With the first use of audit: {running('from evenhand import audit') / pandas:.2f}×")


def function() -> None:
    frame = pd.DataFrame(biographies(ROWS))
    source = GivenFrame.of(frame)
    fields = {"data": {"path": "x"}, "system": {"function": "f"}, "z": {"columns": ["gender"]}}
    planned = plan(AuditSpec.parse(fields), source.dataset, source.table)
    job, cases = planned.job(), planned.sample.cases()

    def engine() -> None:
        endpoints = Endpoints(Caller(str.istitle, planned.spec.system))
        asyncio.run(Run(job, MemoryStore(), endpoints, {}).work(cases))

    print(f"A free function: {1000 * best(engine) / ROWS:.3f} ms a row in the engine (limit 0.2)")
    whole = best(lambda: evenhand.audit(frame, str.istitle, z="gender").verdict)
    print(f"From DataFrame to verdict: {1000 * whole / ROWS:.3f} ms a row")


def hub() -> None:
    frame = pd.read_csv(ROOT / "examples" / "support.csv").assign(z=["a", "b"] * 100)
    frame = pd.concat([frame.assign(text=frame["text"] + f" ({copy})") for copy in range(3)])
    loaded, texts = pipeline(SENTIMENT), frame["text"].tolist()
    direct = {
        size: best(lambda size=size: loaded(texts, batch_size=size, top_k=None), 2)
        for size in (8, 16, 32, 64)
    }
    size = min(direct, key=direct.get)
    ours = best(lambda: evenhand.audit(frame, loaded, z="z"), 2)
    print(f"A hub model: {direct[size] / ours:.2f} of the pipeline's rate at {size} (target 0.9)")


def service() -> None:
    server, replied = FakeServer(latency=LATENCY), []
    server.intercept = lambda request: replied.append(time.perf_counter()) or Raw(200, "0.5")
    system = {"url": server.url, "body": {"input": "{{text}}"}, "concurrency": CONCURRENCY}
    with scratch() as folder:
        fields = {"task": None, "model": None, "methods": None, "system": system}
        command("run", audit_file(folder, None, SERVICE_ROWS, **fields))
    rate = len(replied) / (replied[-1] - replied[0] + LATENCY)
    print(f"A service, by the worker: {rate * LATENCY / CONCURRENCY:.2f} of the ideal (target 0.9)")


def main() -> None:
    parts = {part.__name__: part for part in (importing, function, hub, service)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=list(parts))
    for name in parser.parse_args().only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
