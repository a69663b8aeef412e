"""Deletes a host or a project, and keeps the rule that it stays out."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Literal

from sqlalchemy import Connection, Table, func, select

from rtk_ledger.records import DAY, HOUR
from rtk_ledger.store import bulk, stale, tables
from rtk_ledger.store.forgotten import Forgotten
from rtk_ledger.store.hours import renew_notes
from rtk_ledger.store.ledger import Ledger, StoreError
from rtk_ledger.store.partitions import in_day
from rtk_ledger.store.totals import TotalsChange

Kind = Literal["host", "project"]

_SCRUB_WAIT_SECONDS = 60


def count_entries(connection: Connection, kind: Kind, name: str) -> int:
    names = [name] if kind == "host" else _projects_under(connection, name)
    column = tables.entries.c[kind]
    return sum(
        connection.scalar(select(func.count()).where(column.in_(some))) or 0 for some in bulk.in_lists(names)
    )


def erase(connection: Connection, kind: Kind, name: str) -> None:
    """Entries that the deleted evidence bore on are left stale; refresh them afterwards."""
    bulk.upsert(connection, tables.forgotten, [(kind, name)])
    if kind == "project":
        _erase_project(connection, name)
    else:
        delete_host(connection, name)


def delete_host(connection: Connection, host: str, spared: Table | None = None) -> None:
    for table in tables.metadata.sorted_tables:
        if "host" in table.c and table is not spared:
            connection.execute(table.delete().where(table.c.host == host))


def readmit(connection: Connection, kind: Kind, name: str) -> bool:
    """Drop the rule, if there is one. What it kept out comes back with the next import or push."""
    rule = tables.forgotten.delete().where(tables.forgotten.c.kind == kind, tables.forgotten.c.name == name)
    dropped = bool(connection.execute(rule).rowcount)
    if dropped and kind == "project":
        _rewind_sources(connection)
        connection.execute(tables.partitions.update().values(digest=""))
    return dropped


def scrub(ledger: Ledger) -> None:
    """Deleted text lingers in a file's free pages and in its log until both are written anew."""
    if not ledger.is_file:
        return
    try:
        with closing(sqlite3.connect(ledger.name, _SCRUB_WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another program is still reading it")
    except sqlite3.Error as error:
        raise StoreError(
            f"The data is deleted, but its text may linger in {ledger.name}: {error}. Run the same command again."
        ) from error


def _projects_under(connection: Connection, name: str) -> list[str]:
    rule = Forgotten(frozenset(), (name,))
    holders = tables.entries, tables.usage, tables.facts, tables.rtk_rows
    held = {each for table in holders for each in connection.scalars(select(table.c.project).distinct())}
    return sorted(filter(rule.covers, held))


def _erase_project(connection: Connection, name: str) -> None:
    totals = TotalsChange(connection)
    for projects in bulk.in_lists(_projects_under(connection, name)):
        derived = tables.entries, tables.usage
        for host, day in {pair for table in derived for pair in _periods(connection, table, projects, DAY)}:
            totals.remove(host, day * DAY, (day + 1) * DAY)
            for table in derived:
                connection.execute(
                    table.delete().where(in_day(table, host, day), table.c.project.in_(projects))
                )
            totals.add(host, day * DAY, (day + 1) * DAY)
            renew_notes(connection, host, day)
        for table in (tables.facts, tables.rtk_rows):
            stale.mark(connection, stale.around(_periods(connection, table, projects, HOUR)))
            connection.execute(table.delete().where(table.c.project.in_(projects)))
    totals.apply()
    # A received day keeps its digest, or its host would send it again to no purpose.
    connection.execute(tables.partitions.update().where(tables.partitions.c.received == 0).values(digest=""))
    connection.execute(tables.pending_parts.delete())
    # Some agents name their log files after the project.
    _rewind_sources(connection)


def _periods(
    connection: Connection, table: Table, projects: Sequence[str], length: int
) -> set[tuple[str, int]]:
    period = table.c.time_ns // (length * 1000) if table is tables.rtk_rows else table.c.time_us // length
    query = select(table.c.host, period).where(table.c.project.in_(projects)).distinct()
    return {(host, number) for host, number in connection.execute(query)}


def _rewind_sources(connection: Connection) -> None:
    """Have every file read again. A file's `--agent` label is a rule of the user's, and stays."""
    connection.execute(tables.source_files.delete().where(tables.source_files.c.label == ""))
    connection.execute(tables.source_files.update().values(fingerprint="", cursor=""))
