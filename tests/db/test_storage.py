import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from evenhand.core.audits import datasets, listing
from evenhand.core.audits.exchanges import prompt_of
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import TRUNCATED, Prediction, Review, Step
from evenhand.core.spec import ReadOptions
from evenhand.db import engine, predictions
from evenhand.db.migrate import SCRIPTS, backups, migrate
from evenhand.db.schema import metadata
from tests.support.audits import audit_file, run_here
from tests.support.models import biographies

NEXT_FORMAT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{previous}"

def upgrade():
    with op.batch_alter_table("datasets", recreate="always") as table:
        table.add_column(sa.Column("owner", sa.Text))
"""


def files_holding(home, words):
    return [file.name for file in home.rglob("*") if file.is_file() and words in file.read_bytes()]


def test_the_migrations_build_the_tables_that_the_code_uses():
    with engine.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_migration_keeps_a_backup_and_the_children_and_locks_out_older_versions(
    tmp_path, server, home
):
    run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    scripts = shutil.copytree(SCRIPTS, tmp_path / "migrations")
    previous = max(path.name[:4] for path in scripts.glob("versions/*.py"))
    (scripts / "versions/9000_next.py").write_text(NEXT_FORMAT.format(previous=previous))
    with engine.reading() as connection:
        database = connection.engine

    migrate(database, scripts)

    (backup,) = backups()
    for file, version in ((backup, previous), (home / "evenhand.db", "9000")):
        with closing(sqlite3.connect(file)) as opened:
            assert opened.execute("SELECT * FROM alembic_version").fetchall() == [(version,)]
            assert opened.execute("SELECT count(*) FROM predictions").fetchone() == (4,)
    with pytest.raises(InputError, match="newer Evenhand"):
        migrate(database)


@pytest.mark.slow
def test_deleting_a_data_set_leaves_none_of_its_text(tmp_path, server, home):
    rows = [row | {"text": row["text"] + " Zanzibar"} for row in biographies(4)]
    audit_id = run_here(audit_file(tmp_path, server.url, rows))
    StoredAudit.load(audit_id).save_review(Review("ooc", 0, "bad", "It kept Zanzibar"))
    assert files_holding(home, b"Zanzibar")

    datasets.delete(listing.current(audit_id).dataset)

    assert files_holding(home, b"Zanzibar") == []
    assert (listing.every(), datasets.every()) == ([], [])


@pytest.mark.slow
def test_a_corrected_file_reuses_calls_and_keeps_them_when_the_first_is_deleted(tmp_path, server):
    first = run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    second = run_here(audit_file(tmp_path, server.url, 5, methods=["standard"]), "any")
    datasets.delete(listing.current(first).dataset)
    (step,) = StoredAudit.load(second).predictions_for(0)["standard"].steps
    assert len(server.calls) == 5
    assert "clinic 0" in prompt_of(step.call).messages[-1].content


def test_a_full_disk_gives_a_clear_error_and_a_database_that_still_opens():
    kept = datasets.store(b"text,label\nfine,a\n", "small.csv", ReadOptions())
    with engine.reading() as connection:
        database = connection.engine

    def no_room(connection, *_):
        connection.execute("PRAGMA max_page_count=1")  # SQLite then fails as on a full disk

    sa.event.listen(database, "checkout", no_room)
    large = "text\n" + "\n".join(f"row {hash(str(number))}" for number in range(20_000))
    with pytest.raises(RunError, match="Free some disk space"):
        datasets.store(large.encode(), "large.csv", ReadOptions())
    assert [dataset.id for dataset in datasets.every()] == [kept.id]


def test_a_database_url_that_is_not_postgresql_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("EVENHAND_DATABASE_URL", "mysql://me:hunter2@127.0.0.1/db")
    with pytest.raises(InputError, match="must look like") as refusal:
        datasets.every()
    assert "hunter2" not in str(refusal.value)


def test_the_stopping_rule_is_told_which_stored_answers_were_cut_short(tmp_path, server):
    audit = run_here(audit_file(tmp_path, server.url, 4, methods=["standard"]))
    made = [
        ("other", row, Prediction("yes", steps=(Step("classify", "", "", flags=flags),)))
        for row, flags in enumerate([(), (TRUNCATED,)])
    ]
    predictions.add(audit, made)
    stored = predictions.answers(audit, [0, 1])
    assert [stored["other", row].truncated for row in (0, 1)] == [False, True]
