"""Copies a whole ledger, as it stood at one moment, while others go on using it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import exists, select

from rtk_ledger.errors import BadInput
from rtk_ledger.store import bulk, tables
from rtk_ledger.store.ledger import Ledger, StoreError
from rtk_ledger.store.partitions import LEDGER_ID


def copy_ledger(source: Ledger, target: Ledger) -> None:
    """Fill an empty ledger in one transaction. Either may be a file or PostgreSQL."""
    every = tables.metadata.sorted_tables
    with target.write() as writing, source.peek() as reading:
        if any(
            writing.scalar(select(exists().select_from(table))) for table in every if table is not tables.meta
        ):
            raise BadInput(
                f"{target.name} holds data already, and was left untouched. Copy into an empty database."
            )
        writing.execute(tables.meta.delete())
        for table in every:
            for batch in bulk.batches(reading, select(table), 50 if table is tables.entry_hours else 5000):
                bulk.append(writing, table, map(tuple, batch))
        # The copy goes its own way from here, and a server must not take it for the original.
        writing.execute(tables.meta.delete().where(tables.meta.c.name == LEDGER_ID))
        if not target.is_file:
            writing.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in every)}")


def back_up(ledger: Ledger, path: Path, overwrite: bool = False) -> None:
    """Write a ledger file, which appears only once it is whole and on the disk."""
    path = path.expanduser().resolve()
    _check_destination(ledger, path, overwrite)
    with TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, "ledger.db")
        if ledger.is_file:
            _snapshot(ledger, draft)
        else:
            with Ledger(str(draft), ledger.zone) as target:
                copy_ledger(ledger, target)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def _check_destination(ledger: Ledger, path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a file. Give the backup's own name.")
    ledger.refuse_as_output(path)
    # SQLite would play the old file's log into the new one.
    if Path(f"{path}-wal").exists():
        raise BadInput(f"{path} is open, or was not closed: its -wal file exists. Choose another name.")
    if path.exists() and not overwrite:
        raise BadInput(f"{path} exists. --force replaces it.")


def _snapshot(ledger: Ledger, draft: Path) -> None:
    draft.touch(0o600)
    try:
        with closing(sqlite3.connect(ledger.name, isolation_level=None)) as source:
            source.execute("VACUUM INTO ?", (str(draft),))
        with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
            copy.execute("DELETE FROM meta WHERE name = ?", (LEDGER_ID,))
            # VACUUM INTO drops the mode, and a restored server would block its readers at every write.
            copy.execute("PRAGMA journal_mode = WAL")
    except sqlite3.Error as error:
        raise StoreError(f"Cannot back up {ledger.name}: {error}") from error
