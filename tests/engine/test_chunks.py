"""What a resume puts in the queue."""

from dataclasses import replace

import pytest

from evenhand.core.engine.stored import unfinished_chunks
from evenhand.db import audits
from tests.report import kinds


@pytest.mark.slow
def test_only_chunks_with_an_answer_missing_are_queued(tmp_path, server):
    def stopped_after(rows):
        audit_id = kinds.half_finished(tmp_path, server, rows)
        return audits.get(audit_id)

    assert unfinished_chunks(stopped_after(19)) == [range(20), range(20, 40)]
    half = stopped_after(20)
    assert unfinished_chunks(half) == [range(20, 40)]
    extended = replace(half, spec=half.spec.but(methods=["standard", "ooc", "cot"]))
    assert unfinished_chunks(extended) == [range(20), range(20, 40)]


def test_a_run_with_every_answer_still_gets_a_chunk_to_finish_it(tmp_path, server):
    audit = audits.get(kinds.modelled(tmp_path, server, methods=["standard"]))
    assert unfinished_chunks(audit) == [range(20, 40)]
