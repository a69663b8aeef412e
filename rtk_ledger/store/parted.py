"""Notes the days on which a call's records may lie under two hosts, and moves them from one to the other."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select, tuple_

from rtk_ledger.records import DAY, HOUR
from rtk_ledger.store import bulk, stale
from rtk_ledger.store.meta import read_meta, write_meta
from rtk_ledger.store.tables import facts, rtk_rows

_NOTE = "parted"


class Parted(NamedTuple):
    source: str  # the host whose records follow
    target: str
    day: int


def noted(connection: Connection) -> list[Parted]:
    """One pair of hosts comes whole before the next, so that nothing is handed to and fro."""
    return sorted(Parted(*each) for each in json.loads(read_meta(connection, _NOTE) or "[]"))


def note(connection: Connection, days: Iterable[Parted], done: Parted | None = None) -> None:
    """Call it in the transaction that parts them, so that a crash loses no note."""
    write_meta(connection, _NOTE, json.dumps(list(set(noted(connection)) - {done} | set(days))))


def move(
    connection: Connection, parted: Parted, keys: Sequence[str], rows: Sequence[tuple[int, ...]]
) -> set[Parted]:
    """Move rows, and facts with the rest of their threads. Return the days on which that may part others."""
    source, target, _ = parted
    hours = {time_ns // (HOUR * 1000) for time_ns, *_ in rows}
    for ids in bulk.in_lists(rows):
        connection.execute(
            rtk_rows.update().where(tuple_(*rtk_rows.primary_key).in_(ids)).values(host=target)
        )
    for some in bulk.in_lists(keys):
        threads = select(facts.c.thread).where(facts.c.key.in_(some), facts.c.thread != "")
        moving = facts.c.host == source, facts.c.key.in_(some) | facts.c.thread.in_(threads)
        hours.update(connection.scalars(select(facts.c.time_us // HOUR).where(*moving).distinct()))
        connection.execute(facts.update().where(*moving).values(host=target))
    stale.mark(connection, stale.around((host, hour) for host in (source, target) for hour in hours))
    return {Parted(source, target, hour * HOUR // DAY) for hour in hours}
