"""Keeps the totals equal to the sums of the entries.

Totals exist for each combination of day, family and project, so a page reads only the cube that it needs.
A change to entries is staged as signed sums, spread over the cubes, and added to them.
"""

from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, func, select, text

from rtk_ledger.records import DAY
from rtk_ledger.store import tables
from rtk_ledger.store.meta import read_meta, write_meta
from rtk_ledger.text.times import day_start, to_datetime

# In the order of the key. A cube that leaves one out holds "" there.
OPTIONAL = ("project", "family", "day")
ALWAYS = ("host", "agent", "outcome", "cause", "evidence", "regression", "model")
MEASURES = [column.name for column in tables.totals.c if not column.primary_key]
USAGE_MEASURES = [column.name for column in tables.usage.c if not column.primary_key]

# Every other measure is the entry's column of the same name.
_COMPUTED = {
    "entries": "1",
    "timed_rewrites": "CASE WHEN rewrite_us > 0 THEN 1 ELSE 0 END",
    "written_tokens": "CASE WHEN reads > 0 THEN saved_tokens ELSE 0 END",
    "reread_tokens": "CASE WHEN reads > 1 THEN saved_tokens * (reads - 1) ELSE 0 END",
}
_KEY = ", ".join(['"cube"', *OPTIONAL, *ALWAYS])
_DIMENSIONS = ", ".join(ALWAYS)
_IN_RANGE = "host = :host AND time_us >= :since AND time_us < :until"


def cube_of(*dimensions: str) -> int:
    return sum(1 << place for place, name in enumerate(OPTIONAL) if name in dimensions)


class TotalsChange:
    """Call `remove` before deleting entries, `add` after inserting them, and `apply` before the commit."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._zone = ZoneInfo(read_meta(connection, "zone"))
        self._removed = False
        connection.exec_driver_sql(
            "CREATE TEMPORARY TABLE IF NOT EXISTS staged AS SELECT * FROM totals LIMIT 0"
        )

    def remove(self, host: str, since_us: int, until_us: int) -> None:
        self._removed |= self._stage("-", host, since_us, until_us)

    def add(self, host: str, since_us: int, until_us: int) -> None:
        self._stage("", host, since_us, until_us)
        sums = ", ".join(f"sum({name})" for name in USAGE_MEASURES)
        for day, first, last in self._days(since_us, until_us):
            values = {"day": day, "host": host, "since": first, "until": last}
            self._connection.execute(
                text("DELETE FROM usage_totals WHERE day = :day AND host = :host"), values
            )
            summed = f"SELECT :day, host, agent, project, model, {sums} FROM usage WHERE {_IN_RANGE}"
            self._connection.execute(text(f"INSERT INTO usage_totals {summed} GROUP BY 2, 3, 4, 5"), values)

    def apply(self) -> None:
        run = self._connection.exec_driver_sql
        sums = ", ".join(f"sum({name})" for name in MEASURES)
        for size in (2, 1, 0):
            for kept in combinations(OPTIONAL, size):
                # A cube is summed from one with a dimension more, which is far smaller than the entries.
                parent = cube_of(
                    *kept, next(name for name in ("project", "day", "family") if name not in kept)
                )
                columns = ", ".join(name if name in kept else "''" for name in OPTIONAL)
                run(
                    f"INSERT INTO staged SELECT {cube_of(*kept)}, {columns}, {_DIMENSIONS}, {sums} FROM staged "
                    f'WHERE "cube" = {parent} GROUP BY {", ".join([*kept, *ALWAYS])}'
                )
        additions = ", ".join(f"{name} = totals.{name} + excluded.{name}" for name in MEASURES)
        # PostgreSQL lets one statement change a row only once. For SQLite, summing first is the slower way.
        changes = f"SELECT {_KEY}, {sums} FROM staged GROUP BY {_KEY}"
        if self._connection.dialect.name == "sqlite":
            changes = "SELECT * FROM staged WHERE true"
        run(f"INSERT INTO totals {changes} ON CONFLICT ({_KEY}) DO UPDATE SET {additions}")
        if self._removed:
            run(
                f"DELETE FROM totals WHERE entries = 0 AND ({_KEY}) IN (SELECT {_KEY} FROM staged WHERE entries < 0)"
            )
        run("DELETE FROM staged")

    def _stage(self, sign: str, host: str, since_us: int, until_us: int) -> bool:
        sums = ", ".join(f"{sign}sum({_COMPUTED.get(name, name)})" for name in MEASURES)
        statement = text(
            f"INSERT INTO staged SELECT {cube_of(*OPTIONAL)}, project, family, :day, {_DIMENSIONS}, {sums} "
            f"FROM entries WHERE {_IN_RANGE} GROUP BY family, project, {_DIMENSIONS}"
        )
        staged = 0
        for day, first, last in self._days(since_us, until_us):
            values = {"day": day, "host": host, "since": max(first, since_us), "until": min(last, until_us)}
            staged += self._connection.execute(statement, values).rowcount
        return staged != 0

    def _days(self, since_us: int, until_us: int) -> Iterator[tuple[str, int, int]]:
        """Yield each local day that the range touches, with its whole extent."""
        # From the day before: where clocks go back at midnight, an hour's date is not the day that it is in.
        day = to_datetime(since_us, self._zone).date() - timedelta(1)
        while (first := day_start(day, self._zone)) < until_us:
            if (last := day_start(day + timedelta(1), self._zone)) > since_us:
                yield day.isoformat(), first, last
            day += timedelta(1)


def rebuild(connection: Connection, zone: ZoneInfo) -> None:
    write_meta(connection, "zone", zone.key)
    connection.execute(tables.totals.delete())
    connection.execute(tables.usage_totals.delete())
    change = TotalsChange(connection)
    held = tables.partitions.c
    for host, day, number in connection.execute(select(held.host, held.day, func.row_number().over())).all():
        change.add(host, day * DAY, (day + 1) * DAY)
        if number % 50 == 0:
            change.apply()
    change.apply()
