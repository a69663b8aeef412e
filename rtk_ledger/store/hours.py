"""Notes what each hour of entries holds, so that a search or a rare filter reads only the hours that can match."""

from collections.abc import Sequence
from itertools import chain, groupby
from operator import itemgetter

from sqlalchemy import Connection, select

from rtk_ledger.records import BOOKED_STEPS, DAY, HOUR
from rtk_ledger.store import bulk
from rtk_ledger.store.partitions import in_day
from rtk_ledger.store.tables import entries, entry_hours
from rtk_ledger.store.totals import ALWAYS

_PLACES = {column.name: place for place, column in enumerate(entries.c)}
_KIND = itemgetter(*(_PLACES[name] for name in ALWAYS))
_COMMAND, _SESSION, _CALL_ID = (itemgetter(_PLACES[name]) for name in ("command", "session", "call_id"))
NOTED_STEPS = {name: itemgetter(_PLACES[name]) for name in BOOKED_STEPS}
# An id is searched for whole, so its end is enough to rule out nearly every hour.
ID_END = itemgetter(slice(-5, None))


def mark(dimension: str, value: str) -> str:
    return f"\n{dimension}={value}\n"


def drop_notes(connection: Connection, host: str, since_us: int, until_us: int) -> None:
    hours = entry_hours.c.hour >= since_us // HOUR, entry_hours.c.hour < until_us // HOUR
    connection.execute(entry_hours.delete().where(entry_hours.c.host == host, *hours))


def notes_of(host: str, part: int, rows: Sequence[bulk.Row]) -> list[bulk.Row]:
    """`part` tells apart the batches of one write, which may share an hour."""
    notes: list[bulk.Row] = []
    for hour, within in groupby(sorted(rows, key=itemgetter(0)), lambda row: row[0] // HOUR):
        own = list(within)
        kinds = {mark(*pair) for kind in set(map(_KIND, own)) for pair in zip(ALWAYS, kind, strict=True)}
        kinds |= {mark("step", name) for name, step in NOTED_STEPS.items() if any(map(step, own))}
        ids = "".join(map(ID_END, dict.fromkeys(chain(map(_SESSION, own), map(_CALL_ID, own)))))
        words = "\n".join(dict.fromkeys(map(_COMMAND, own))).casefold()
        notes.append((hour, host, part, "".join(sorted(kinds)), ids, words))
    return notes


def renew_notes(connection: Connection, host: str, day: int) -> None:
    drop_notes(connection, host, day * DAY, (day + 1) * DAY)
    for part, batch in enumerate(bulk.batches(connection, select(entries).where(in_day(entries, host, day)))):
        bulk.append(connection, entry_hours, notes_of(host, part, batch))
