"""Remembers which hours have new evidence, until their entries have been derived again."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, select

from rtk_ledger.records import DAY, HOUR, LONGEST_CALL
from rtk_ledger.store import bulk
from rtk_ledger.store.tables import facts, partitions, rtk_rows, stale_hours

_HOURS_A_DAY = DAY // HOUR
# A row can change the calls around it, and they the rows around them.
_REACH_HOURS = 2 * LONGEST_CALL // HOUR


class Span(NamedTuple):
    """Whole hours of one host, within one UTC day."""

    host: str
    since_us: int
    until_us: int


def mark(connection: Connection, hours: Iterable[tuple[str, int]]) -> None:
    bulk.upsert(connection, stale_hours, sorted(set(hours)))


def around(hours: Iterable[tuple[str, int]]) -> set[tuple[str, int]]:
    """Return the hours that evidence in these hours can change. A day's claim is booked at its noon."""
    reached: set[tuple[str, int]] = set()
    for host, hour in set(hours):
        reached.update((host, near) for near in range(hour - _REACH_HOURS, hour + _REACH_HOURS + 1))
        reached.add((host, hour - hour % _HOURS_A_DAY + _HOURS_A_DAY // 2))
    return reached


def mark_everything(connection: Connection) -> None:
    days = {
        *connection.execute(select(partitions.c.host, partitions.c.day).where(partitions.c.received == 0)),
        *connection.execute(select(facts.c.host, facts.c.time_us // DAY).distinct()),
        *connection.execute(select(rtk_rows.c.host, rtk_rows.c.time_ns // (DAY * 1000)).distinct()),
    }
    mark(
        connection, ((host, day * _HOURS_A_DAY + hour) for host, day in days for hour in range(_HOURS_A_DAY))
    )


def stale_spans(connection: Connection) -> list[Span]:
    spans: list[Span] = []
    for host, hour in connection.execute(select(stale_hours).order_by(*stale_hours.c)):
        if spans and hour % _HOURS_A_DAY and (spans[-1].host, spans[-1].until_us) == (host, hour * HOUR):
            spans[-1] = spans[-1]._replace(until_us=(hour + 1) * HOUR)
        else:
            spans.append(Span(host, hour * HOUR, (hour + 1) * HOUR))
    return spans


def take(connection: Connection, span: Span) -> bool:
    """Unmark the span. Return False if another import has done it, or if its day came by `push`."""
    hours = stale_hours.c.hour.between(span.since_us // HOUR, span.until_us // HOUR - 1)
    taken = connection.execute(stale_hours.delete().where(stale_hours.c.host == span.host, hours)).rowcount
    day = partitions.c.host == span.host, partitions.c.day == span.since_us // DAY
    return bool(taken) and not connection.scalar(select(partitions.c.received).where(*day))
