"""Connects to a ledger file or to PostgreSQL."""

import os
import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from rtk_ledger.errors import BadInput, LedgerError

# Writers queue for the one lock, and rebuilding the totals of a very large ledger holds it for minutes.
LOCK_WAIT_SECONDS = 600
_WRITE_LOCK = 0x72746B6C


def database_url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise BadInput("The ledger's address is neither a path nor a database URL.") from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return database_url(url.database)
    raise BadInput("A ledger is a file, a sqlite:///path URL or a postgresql:// URL.")


def connect(url: URL) -> Engine:
    if url.get_backend_name() != "sqlite":
        try:
            return create_engine(url, pool_pre_ping=True, max_overflow=15, hide_parameters=True)
        except ImportError as error:
            raise LedgerError(
                "PostgreSQL needs its driver: install rtk-ledger's `postgres` extra."
            ) from error
    path = Path(url.database or "")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # SQLite gives its side files the permissions of this one.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    options = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _tune)
    return engine


def _tune(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in ("synchronous = NORMAL", "cache_size = -8000", "journal_size_limit = 160000000"):
        connection.execute(f"PRAGMA {pragma}")


def use_wal(engine: Engine) -> None:
    """Let readers and a writer work at once. The mode stays with the file."""
    if engine.dialect.name != "sqlite":
        return
    with engine.connect() as connection:
        driver: Any = connection.connection.driver_connection
        # Entries are wide, and larger pages make both writing and scanning them faster.
        driver.execute("PRAGMA page_size = 16384")
        for attempts_left in reversed(range(200)):
            try:
                driver.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                # This one statement does not wait for a lock, and two first imports can race for it.
                if error.sqlite_errorname != "SQLITE_BUSY" or not attempts_left:
                    raise
                time.sleep(0.05)


def begin_read(connection: Connection) -> None:
    """Start a transaction that sees one state of the ledger throughout."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def begin_write(connection: Connection) -> None:
    """Take the write lock before reading anything, so that what a writer has read stays true."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        # Room for the index pages that a large commit changes again and again.
        connection.exec_driver_sql("PRAGMA cache_size = -40000")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")
