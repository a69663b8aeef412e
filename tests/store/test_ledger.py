import stat
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.records import Entry, RtkRow, Usage
from rtk_ledger.store import tables
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.schema import VERSION_TABLE
from tests.builders import History, Transcript, import_home
from tests.projects import snapshot
from tests.support import open_ledger

UTC = ZoneInfo("UTC")


def test_the_models_equal_the_migrations(ledger):
    with ledger.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []
        # Rows are inserted as tuples, so the order of the columns matters too.
        for name, table in tables.metadata.tables.items():
            assert [column["name"] for column in inspect(connection).get_columns(name)] == table.c.keys()
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_the_records_equal_their_tables():
    assert tables.entries.c.keys() == list(Entry.__struct_fields__)
    assert tables.usage.c.keys() == list(Usage.__struct_fields__)
    assert tables.rtk_rows.c.keys() == [*RtkRow.__struct_fields__, "host"]


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (f"UPDATE {VERSION_TABLE} SET version_num = '9999'", "newer rtk-ledger"),
        (f"DROP TABLE {VERSION_TABLE}", "not a ledger"),
    ],
)
def test_a_newer_or_foreign_database_is_refused_untouched(change, refusal, db, tmp_path):
    with open_ledger(db) as ledger, ledger.write() as connection:
        connection.exec_driver_sql(change)
    before = snapshot(tmp_path)
    with pytest.raises(LedgerError, match=refusal):
        open_ledger(db, "Asia/Tokyo")
    assert snapshot(tmp_path) == before


def test_neither_a_text_file_nor_rtks_history_is_taken_for_a_ledger(home):
    (home / "notes.txt").write_text("some notes\n" * 100)
    paths = [History(home).path, home / "notes.txt"]
    before = snapshot(home)
    for path in paths:
        with pytest.raises(LedgerError, match=r"not a (ledger|database)"):
            open_ledger(path)
    assert snapshot(home) == before


def test_a_new_ledger_is_private(home):
    with open_ledger(home / "new/ledger.db"):
        modes = {stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*")}
    assert modes == {0o600, 0o700}


def test_one_ledger_counts_in_one_encoding(ledger, db, home):
    Transcript(home).call()
    import_home(ledger, home)
    with pytest.raises(BadInput, match="counts tokens in cl100k_base_offline"):
        Ledger(db, UTC, "o200k_base")


def test_a_misspelled_encoding_is_not_remembered(db):
    for _ in range(2):
        with pytest.raises(BadInput, match="Unknown encoding"):
            Ledger(db, UTC, "o200k")
        with Ledger(db, UTC) as ledger:
            assert ledger.encoding == "o200k_base"
