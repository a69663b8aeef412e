"""A ledger of each released format opens whole.

`tests/released/FORMAT.sql` is the dump of a ledger into which that release had imported RECORDED.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, select

from rtk_ledger.store import engine, schema
from tests.builders import entries, fresh_entries, import_home
from tests.support import RECORDINGS, open_ledger

RECORDED = RECORDINGS / "claude-code/rtk-1.1.0/home"
DUMPS = sorted((Path(__file__).parents[1] / "released").glob("*.sql"))


def rows_of(connection, table):
    return sorted(map(tuple, connection.execute(select(table))))


def contents(connection):
    (held := MetaData()).reflect(connection)
    tables = (table for table in held.sorted_tables if table.name != schema.VERSION_TABLE)
    return {table: rows_of(connection, table) for table in tables}


def restore(dump, db, scratch):
    """Return what the dump holds. On PostgreSQL, the format's own migrations make its tables."""
    path = scratch if "://" in db else db
    with closing(sqlite3.connect(path)) as file:
        file.executescript(dump.read_text("utf-8"))
    source, target = (engine.connect(engine.database_url(str(each))) for each in (path, db))
    with source.connect() as connection:
        held = contents(connection)
    if path != db:
        with target.begin() as connection:
            schema.upgrade(connection, dump.stem)
            for table, rows in held.items():
                if rows:
                    connection.execute(table.insert().values(rows))
    source.dispose()
    target.dispose()
    return held


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_it_is_upgraded_with_every_row_and_an_import_doubles_nothing(dump, db, tmp_path):
    before = restore(dump, db, tmp_path / "scratch.db")
    with open_ledger(db) as ledger:
        with ledger.peek() as connection:
            assert schema.is_current(connection, db)
            assert {table: rows_of(connection, table) for table in before} == before
        fresh = fresh_entries(RECORDED, tmp_path / "ledgers")
        assert entries(ledger, regression="any") == [each for each in fresh if each.regression] != []
        assert not +import_home(ledger, RECORDED).new
        assert entries(ledger) == fresh
