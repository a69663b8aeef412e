"""Moves all of a host's evidence to a new name, with what no file holds any more.

Drained captures, measurements and deleted logs are never read again. Left behind, they would be counted
beside the rows that they belong to.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, exists, or_, select

from rtk_ledger.records import HOUR, LONGEST_CALL, RtkRow
from rtk_ledger.store import bulk, stale
from rtk_ledger.store.erasing import delete_host
from rtk_ledger.store.fact_forms import Packed, pack
from rtk_ledger.store.facts import load_facts, save_facts
from rtk_ledger.store.tables import facts, partitions, rtk_rows, source_files, stale_hours, tokens

# Their identity includes the host.
_OF_ONE_HOST = ("claim", "measurement")
# A host with any evidence is in one of these, which are small.
_NAMING_HOSTS = partitions, stale_hours


def hosts_within(connection: Connection, host: str, home: Path, found: Collection[str]) -> list[str]:
    """Return the other hosts for which nothing was read but this home, whose files are `found`."""
    query = select(source_files.c.host, source_files.c.path).where(source_files.c.host != host)
    pushing = select(partitions.c.host).where(partitions.c.received == 1).distinct()
    within = dict.fromkeys(connection.scalars(pushing), False)
    for other, path in connection.execute(query):
        within[other] = within.get(other, True) and (path in found or Path(path).is_relative_to(home))
    return [other for other, inside in within.items() if inside]


def held_elsewhere(
    connection: Connection, host: str, packed: Sequence[Packed], rows: Sequence[RtkRow]
) -> set[tuple[str, int]]:
    """Return the other hosts that hold some of this evidence, each with the times of that evidence.

    Equal paths prove nothing, since two machines' homes can be mounted in turn at one place.
    """
    if not connection.scalar(select(or_(*(exists().where(each.c.host != host) for each in _NAMING_HOSTS)))):
        return set()
    named: list[tuple[Column[Any], Any, list[Any]]] = [
        (facts.c.key, facts.c.time_us, [fact.key for fact in packed]),
        (rtk_rows.c.time_ns, rtk_rows.c.time_ns // 1000, [row.time_ns for row in rows]),
    ]
    found: set[tuple[str, int]] = set()
    for key, time_us, values in named:
        query = select(key.table.c.host, time_us).where(key.table.c.host != host).distinct()
        for some in bulk.in_lists(values):
            found.update((other, each) for other, each in connection.execute(query.where(key.in_(some))))
    return found


def logged_among(connection: Connection, hosts: Collection[str], rows: Sequence[RtkRow]) -> str | None:
    """Return one of the hosts that has calls of the rows' time, which may have claimed them."""
    times = [row.time_ns // 1000 for row in rows]
    near = facts.c.time_us.between(min(times) - LONGEST_CALL, max(times))
    calls = facts.c.kind.in_(["call", "capture"]), facts.c.host.in_(hosts), near
    owner: str | None = connection.scalar(select(facts.c.host).where(*calls).limit(1))
    return owner


def rename(connection: Connection, old: str, new: str) -> None:
    for table, hour in ((facts, facts.c.time_us // HOUR), (rtk_rows, rtk_rows.c.time_ns // (HOUR * 1000))):
        hours = connection.scalars(select(hour).where(table.c.host == old).distinct()).all()
        stale.mark(connection, stale.around((new, each) for each in hours))
    packed = [pack(fact, new) for kind in _OF_ONE_HOST for fact in load_facts(connection, kind, old)]
    connection.execute(facts.delete().where(facts.c.host == old, facts.c.kind.in_(_OF_ONE_HOST)))
    for table in (facts, rtk_rows):
        connection.execute(table.update().where(table.c.host == old).values(host=new))
    save_facts(connection, new, packed)
    # Empty days under the old name would be what `push` sends with that name's token.
    delete_host(connection, old, spared=tokens)
