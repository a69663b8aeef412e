"""The few single entries that the regressions view shows. Every read here has a bound at any ledger size."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import starmap
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, select
from sqlalchemy.sql.util import ClauseAdapter

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.matching_entries import conditions
from rtk_ledger.queries.totals import matching
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import entries, totals
from rtk_ledger.store.totals import cube_of
from rtk_ledger.text.times import day_start

_SCANNED = 2000
_POINTS_OF_A_SORT = 150


class Point(Struct, frozen=True, gc=False):
    """One entry. The first three fields are its identity."""

    time_us: int
    host: str
    seq: int
    agent: str
    family: str
    command: str
    evidence: str
    regression: str  # "" for an entry that saved
    before_bytes: int
    after_bytes: int
    before_tokens: int  # 0 for going back, which a logarithmic axis cannot show
    after_tokens: int
    rtk_version: str


_COLUMNS = [entries.c[name] for name in Point.__struct_fields__]


class FamilySampler:
    """Builds its statements once, since building one costs more than running it. `where` picks regressions."""

    def __init__(self, ledger: Ledger, connection: Connection, where: Filter) -> None:
        self._zone, self._connection = ledger.zone, connection
        undated = where.but(since=None, until=None)
        self._first = _days(undated).order_by(totals.c.day)
        self._last = _days(where).order_by(totals.c.day.desc())
        within = entries.c.time_us >= bindparam("start"), entries.c.time_us < bindparam("end")
        self._latest = (
            select(*_COLUMNS)
            .where(entries.c.family == bindparam("name"), *within, *matching(entries, undated))
            .order_by(entries.c.time_us.desc())
            .limit(bindparam("wanted"))
        )

    def first_seen(self, family: str) -> date:
        """The filter's dates do not apply, so that a regression is new only once."""
        return date.fromisoformat(self._connection.execute(self._first, {"name": family}).one()[0])

    def latest(self, family: str, wanted: int) -> list[Point]:
        """The daily totals say which day to look in, and when to stop."""
        last, count = self._connection.execute(self._last, {"name": family}).one()
        start, end = (day_start(date.fromisoformat(last) + timedelta(n), self._zone) for n in (0, 1))
        values = {"name": family, "start": start, "end": end, "wanted": min(wanted, int(count))}
        return list(starmap(Point, self._connection.execute(self._latest, values)))


def worst(ledger: Ledger, where: Filter) -> Iterator[Point]:
    """Those of the ledger's largest losses that the filter admits."""
    scanned = select(entries).where(entries.c.saved_tokens < 0).order_by(entries.c.saved_tokens)
    return _among(ledger, where, scanned, entries.c.saved_tokens < 0)


def recent_savings(ledger: Ledger, where: Filter) -> Iterator[Point]:
    """The other side of the break-even line."""
    indexed = Filter(where.since, where.until, family=where.family)
    indexed = indexed if where.family else indexed.but(project=where.project)
    scanned = select(entries).where(*conditions(ledger, indexed)).order_by(entries.c.time_us.desc())
    return _among(ledger, where, scanned, entries.c.saved_tokens > 0)


def _among(
    ledger: Ledger, where: Filter, scanned: Select[*tuple[Any, ...]], wanted: ColumnElement[bool]
) -> Iterator[Point]:
    """Filter outside the limit, so that a filter which few entries pass cannot lengthen the scan."""
    few = scanned.limit(_SCANNED).subquery()
    admitted = ClauseAdapter(few).traverse(and_(wanted, *conditions(ledger, where)))
    query = select(*(few.c[column.name] for column in _COLUMNS)).where(admitted).limit(_POINTS_OF_A_SORT)
    with ledger.read() as connection:
        return starmap(Point, connection.execute(query).all())


def _days(where: Filter) -> Select[*tuple[Any, ...]]:
    cube = cube_of("family", "day", *where.dimensions())
    key = (
        totals.c.cube == cube,
        totals.c.project == (where.project or ""),
        totals.c.family == bindparam("name"),
    )
    query = select(totals.c.day, func.sum(totals.c.entries)).where(*key, *matching(totals, where))
    return query.group_by(totals.c.day).limit(1)
