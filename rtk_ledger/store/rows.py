"""Stores and loads rtk's rows."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, select

from rtk_ledger.records import HOUR, RtkRow
from rtk_ledger.store import bulk, stale
from rtk_ledger.store.tables import rtk_rows

_COLUMNS = [rtk_rows.c[name] for name in RtkRow.__struct_fields__]


def save_rows(connection: Connection, host: str, rows: Sequence[RtkRow], replace: Sequence[str] = ()) -> int:
    """Return how many were new or changed. A row keeps its first host and label unless `replace` names them."""
    hours = {row.time_ns // (HOUR * 1000) for row in rows}
    hosts = {host}
    if replace and hours:
        nearby = _between(min(hours) * HOUR, (max(hours) + 1) * HOUR)
        hosts.update(connection.scalars(select(rtk_rows.c.host).where(nearby).distinct()))
    changed = bulk.upsert(connection, rtk_rows, [(*astuple(row), host) for row in rows], replace)
    if changed:
        stale.mark(connection, stale.around((each, hour) for each in hosts for hour in hours))
    return changed


def load_rows(
    connection: Connection, hosts: Sequence[str], since_us: int, until_us: int
) -> Iterator[list[RtkRow]]:
    """Yield the rows in batches, in the order of their identity."""
    query = select(*_COLUMNS).where(_between(since_us, until_us), rtk_rows.c.host.in_(hosts))
    for batch in bulk.batches(connection, query.order_by(*rtk_rows.primary_key)):
        yield list(starmap(RtkRow, batch))


def _between(since_us: int, until_us: int) -> ColumnElement[bool]:
    return rtk_rows.c.time_ns.between(since_us * 1000, until_us * 1000 - 1)
