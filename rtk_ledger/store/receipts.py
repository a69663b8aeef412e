"""What the server remembers about pushes: who sent each day, and the parts of an unfinished one."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.json import Decoder, encode
from sqlalchemy import Connection, func, select

from rtk_ledger.records import Entry
from rtk_ledger.store import bulk
from rtk_ledger.store.tables import pending_parts, receipts

_ENTRIES = Decoder(list[Entry])


class Origin(NamedTuple):
    sender: str = ""
    records: int = 0


def load_origin(connection: Connection, host: str, day: int) -> Origin:
    query = select(receipts.c.sender, receipts.c.records).where(
        receipts.c.host == host, receipts.c.day == day
    )
    return Origin(*connection.execute(query).first() or ())


def save_origin(connection: Connection, host: str, day: int, origin: Origin) -> None:
    bulk.upsert(connection, receipts, [(host, day, *origin)], Origin._fields)


def save_part(connection: Connection, host: str, version: str, part: int, entries: list[Entry]) -> None:
    """A host has one unfinished day at most, so abandoned pushes cannot pile up."""
    if part == 0:
        drop_parts(connection, host)
    bulk.upsert(
        connection, pending_parts, [(host, part, version, encode(entries).decode())], ["version", "body"]
    )


def has_parts(connection: Connection, host: str, version: str, count: int) -> bool:
    held = pending_parts.c
    query = select(func.count()).where(held.host == host, held.version == version, held.part < count)
    return connection.scalar(query) == count


def load_parts(connection: Connection, host: str, count: int) -> Iterator[list[Entry]]:
    held = pending_parts.c
    for part in range(count):
        query = select(held.body).where(held.host == host, held.part == part)
        yield _ENTRIES.decode(connection.execute(query).scalar_one())


def drop_parts(connection: Connection, host: str) -> None:
    connection.execute(pending_parts.delete().where(pending_parts.c.host == host))
