"""Reads one host's UTC days, and their digests."""

import secrets
from collections.abc import Iterator
from hashlib import blake2b
from itertools import starmap

from msgspec import msgpack
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, Table, and_, exists, func, select

from rtk_ledger.records import DAY, Entry, Usage
from rtk_ledger.store import bulk
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.meta import read_meta, write_meta
from rtk_ledger.store.tables import entries, facts, partitions, rtk_rows, usage

EMPTY = "empty"  # the digest of a day that holds nothing
LEDGER_ID = "id"
# Few enough that another writer does not wait long.
_DAYS_A_COMMIT = 20
# Turns are left out: a session's running total moves to a later day as it grows.
_COUNTED_FACTS = ("call", "capture", "decision", "claim")


def in_day(table: Table, host: str, day: int) -> ColumnElement[bool]:
    return and_(table.c.host == host, table.c.time_us.between(day * DAY, (day + 1) * DAY - 1))


def hosts_held(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(partitions.c.host).distinct()))


def stored_digests(connection: Connection, host: str) -> dict[int, str]:
    query = select(partitions.c.day, partitions.c.digest).where(partitions.c.host == host)
    return dict(connection.execute(query.order_by(partitions.c.day)).all())


def current_digests(ledger: Ledger, host: str) -> dict[int, str]:
    """Work out those that are missing. The write lock keeps an import from changing a day meanwhile."""
    with ledger.peek() as connection:
        digests = stored_digests(connection, host)
    missing = [day for day, digest in digests.items() if not digest]
    for at in range(0, len(missing), _DAYS_A_COMMIT):
        with ledger.write() as connection:
            for day in missing[at : at + _DAYS_A_COMMIT]:
                digests[day] = _digest(connection, host, day)
                own = partitions.update().where(partitions.c.host == host, partitions.c.day == day)
                connection.execute(own.values(digest=digests[day]))
    return digests


def day_entries(connection: Connection, host: str, day: int) -> Iterator[list[Entry]]:
    query = select(entries).where(in_day(entries, host, day)).order_by(*entries.primary_key)
    for batch in bulk.batches(connection, query):
        yield list(starmap(Entry, batch))


def day_usage(connection: Connection, host: str, day: int) -> list[Usage]:
    rows = connection.execute(select(usage).where(in_day(usage, host, day)))
    return sorted(starmap(Usage, rows), key=astuple)


def day_records(connection: Connection, host: str, day: int) -> int:
    """Count a day's evidence. Its entries can merge as logs arrive, but this falls only through loss."""
    rows = rtk_rows.c.time_ns.between(day * DAY * 1000, (day + 1) * DAY * 1000 - 1), rtk_rows.c.host == host
    others = facts.c.kind.in_(_COUNTED_FACTS), in_day(facts, host, day)
    return sum(connection.scalar(select(func.count()).where(*each)) or 0 for each in (rows, others))


def is_imported(connection: Connection, host: str) -> bool:
    """Whether this ledger derives any of the host's days from evidence of its own."""
    return bool(
        connection.scalar(select(exists().where(partitions.c.host == host, partitions.c.received == 0)))
    )


def ledger_id(ledger: Ledger) -> str:
    with ledger.write() as connection:
        if not (known := read_meta(connection, LEDGER_ID)):
            write_meta(connection, LEDGER_ID, known := secrets.token_hex(12))
    return known


def _digest(connection: Connection, host: str, day: int) -> str:
    used = day_usage(connection, host, day)
    digest, filled = blake2b(msgpack.encode(used), digest_size=16), bool(used)
    for batch in day_entries(connection, host, day):
        digest.update(msgpack.encode(list(map(astuple, batch))))
        filled = True
    return digest.hexdigest() if filled else EMPTY
