"""Replaces entries, a stretch of one host's time at once, and keeps what depends on them in step."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec.structs import astuple
from sqlalchemy import Connection

from rtk_ledger.records import DAY, Entry, Usage
from rtk_ledger.store import bulk, tables
from rtk_ledger.store.hours import drop_notes, notes_of
from rtk_ledger.store.totals import TotalsChange


class Prepared(NamedTuple):
    entries: bulk.Block
    notes: list[bulk.Row]


def prepare(host: str, entries: Iterable[list[Entry]]) -> Iterator[Prepared]:
    """The part of writing that needs no database, which another process can do."""
    for part, batch in enumerate(entries):
        rows = list(map(astuple, batch))
        yield Prepared(bulk.Block.of(rows), notes_of(host, part, rows))


class EntryWriter:
    def __init__(self, connection: Connection, totals: TotalsChange) -> None:
        self._connection = connection
        self._totals = totals

    def replace(
        self,
        host: str,
        since_us: int,
        until_us: int,
        entries: Iterable[list[Entry]],
        usage: Iterable[Usage],
        *,
        digest: str = "",
        received: bool = False,
    ) -> int:
        """Replace what the host has from `since_us` up to `until_us`, whole hours within one UTC day.

        Entries come in batches so that a day of any size fits in memory. Return how many there were.
        """
        return self.replace_prepared(
            host, since_us, until_us, prepare(host, entries), usage, digest, received
        )

    def replace_prepared(
        self,
        host: str,
        since_us: int,
        until_us: int,
        batches: Iterable[Prepared],
        usage: Iterable[Usage],
        digest: str = "",
        received: bool = False,
    ) -> int:
        self._totals.remove(host, since_us, until_us)
        for table in (tables.entries, tables.usage):
            held = table.c.host == host, table.c.time_us >= since_us, table.c.time_us < until_us
            self._connection.execute(table.delete().where(*held))
        drop_notes(self._connection, host, since_us, until_us)
        count = 0
        for batch in batches:
            bulk.append(self._connection, tables.entries, batch.entries)
            bulk.append(self._connection, tables.entry_hours, batch.notes)
            count += batch.entries.rows
        bulk.append(self._connection, tables.usage, map(astuple, usage))
        self._totals.add(host, since_us, until_us)
        partition = (host, since_us // DAY, digest, int(received))
        bulk.upsert(self._connection, tables.partitions, [partition], replace=["digest", "received"])
        return count


@contextmanager
def writing_entries(connection: Connection) -> Iterator[EntryWriter]:
    """Use inside `Ledger.write`. The totals are brought up to date as the block ends."""
    totals = TotalsChange(connection)
    yield EntryWriter(connection, totals)
    totals.apply()
