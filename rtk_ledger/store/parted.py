"""Notes the records whose calls may have other parts under another host, and moves such parts over."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, tuple_

from rtk_ledger.records import DAY, HOUR, LONGEST_CALL
from rtk_ledger.store import bulk, stale
from rtk_ledger.store.fact_forms import Packed
from rtk_ledger.store.tables import facts, parted, rtk_rows


class Parting(NamedTuple):
    source: str  # the host whose records follow
    target: str
    day: int


def note(connection: Connection, records: Iterable[tuple[str, str, int]]) -> None:
    """Take each record's two hosts and time, in the transaction that stores it, so that a crash loses none."""
    bulk.upsert(connection, parted, sorted(records))


def partings(connection: Connection) -> set[Parting]:
    query = select(parted.c.source, parted.c.target, parted.c.time_us // DAY).distinct()
    return {Parting(*row) for row in connection.execute(query)}


def take(connection: Connection, parting: Parting) -> set[int]:
    """Return the times of the noted records. The last hour's stay noted, as their calls may not have ended."""
    times = set(connection.scalars(select(parted.c.time_us).where(*_of(parting))))
    now_us = time.time_ns() // 1000
    settled = ~parted.c.time_us.between(now_us - LONGEST_CALL, now_us)
    connection.execute(parted.delete().where(*_of(parting), settled))
    return times


def move(
    connection: Connection,
    parting: Parting,
    rows: Sequence[tuple[int, ...]],
    keys: Sequence[str],
    threads: Sequence[str],
) -> set[Parting]:
    """Move rows, facts and whole threads. They are noted in turn; return on which days."""
    source, target, _ = parting
    times = {time_ns // 1000 for time_ns, *_ in rows}
    for ids in bulk.in_lists(rows):
        connection.execute(
            rtk_rows.update().where(tuple_(*rtk_rows.primary_key).in_(ids)).values(host=target)
        )
    for column, values in ((facts.c.key, keys), (facts.c.thread, threads)):
        for some in bulk.in_lists(values):
            moving = facts.c.host == source, column.in_(some)
            times.update(connection.scalars(select(facts.c.time_us).where(*moving)))
            connection.execute(facts.update().where(*moving).values(host=target))
    stale.mark(connection, stale.around((host, each // HOUR) for host in (source, target) for each in times))
    note(connection, ((source, target, each) for each in times))
    return {Parting(source, target, each // DAY) for each in times}


def drop(connection: Connection, host: str, fact: Packed) -> None:
    connection.execute(facts.delete().where(facts.c.key == fact.key))
    stale.mark(connection, [(host, fact.time_us // HOUR)])


def _of(parting: Parting) -> list[ColumnElement[bool]]:
    within = parted.c.time_us.between(parting.day * DAY, (parting.day + 1) * DAY - 1)
    return [parted.c.source == parting.source, parted.c.target == parting.target, within]
