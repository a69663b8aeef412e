"""Single entries: pages of them, one of them, or a stream of all."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import starmap
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Select, func, or_, select, text

from rtk_ledger.errors import BadInput
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import matching, totals_by
from rtk_ledger.queries.wording import STEPS
from rtk_ledger.records import Entry
from rtk_ledger.store import bulk
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import FAULTY, entries
from rtk_ledger.text.redact import storable
from rtk_ledger.text.times import day_start

PAGE_SIZE = 50
LAST_PAGE = 10**9
SORTS = {
    "newest": "Newest",
    "oldest": "Oldest",
    "saved": "Most saved",
    "lost": "Most lost",
    "largest": "Largest",
}
_KEY = list(entries.primary_key)


class Page(Struct):
    entries: list[Entry]
    number: int
    total: int | None  # unknown for a search that has more pages
    more: bool
    size: int

    @property
    def pages(self) -> int | None:
        return None if self.total is None else -(-self.total // self.size)


def conditions(ledger: Ledger, where: Filter, search: str = "") -> list[ColumnElement[bool]]:
    found = matching(entries, where)
    if where.since:
        found.append(entries.c.time_us >= day_start(where.since, ledger.zone))
    if where.until:
        found.append(entries.c.time_us < day_start(where.until + timedelta(1), ledger.zone))
    if where.cause or where.outcome in ("fail_open", "blocked"):
        # Spelled as the index spells it, or the database would not use that.
        found.append(text(FAULTY))  # type: ignore[arg-type]
    if where.regression:
        found.append(entries.c.saved_tokens < 0)
    search = storable(search.strip())
    if search.startswith("step:") and search[5:] in STEPS:
        found.append(_step(search[5:]) != 0)
    elif search:
        pattern = "%" + "".join(f"\\{each}" if each in "%_\\" else each for each in search) + "%"
        command = entries.c.command
        holds = command.like(pattern, "\\") if ledger.is_file else command.ilike(pattern, "\\")
        found.append(or_(holds, entries.c.call_id == search, entries.c.session == search))
    return found


def _step(name: str) -> ColumnElement[int]:
    if name in entries.c:
        return entries.c[name]
    booked = (entries.c[each] for each in STEPS if each != name)
    return entries.c.saved_tokens - sum(booked, entries.c.claimed_tokens + 0)


def entry_page(
    ledger: Ledger,
    where: Filter,
    search: str = "",
    sort: str = "newest",
    number: int = 1,
    size: int = PAGE_SIZE,
) -> Page:
    if sort not in SORTS:
        raise BadInput(f"sort must be one of {', '.join(SORTS)}; not {sort[:40]!r}.")
    skip = (number - 1) * size
    with ledger.read():
        days = {day: sums.entries for (day,), sums in totals_by(ledger, where, ["day"], ["entries"]).items()}
        count = sum(days.values())
        if skip >= count:
            found = []
        elif sort in ("newest", "oldest") and not search:
            found = _by_time(ledger, where, days, sort == "newest", skip, size + 1)
        else:
            query = select(entries).where(*conditions(ledger, where, search)).order_by(*_order(sort))
            found = _fetch(ledger, query.offset(skip).limit(size + 1))
    more = len(found) > size
    if search:
        return Page(
            found[:size], number, None if more or (skip and not found) else skip + len(found), more, size
        )
    return Page(found[:size], number, count, more, size)


def _by_time(
    ledger: Ledger, where: Filter, days: dict[str, int], newest: bool, skip: int, limit: int
) -> list[Entry]:
    """The daily counts say which days a page lies in, so the last page costs the same as the first."""
    found: list[Entry] = []
    for day in sorted(days, reverse=newest):
        if skip < days[day]:
            within = conditions(
                ledger, where.but(since=date.fromisoformat(day), until=date.fromisoformat(day))
            )
            query = select(entries).where(*within).order_by(*_order("newest" if newest else "oldest"))
            found += _fetch(ledger, query.offset(skip).limit(min(limit - len(found), days[day] - skip)))
            if len(found) == limit:
                break
        skip = max(skip - days[day], 0)
    return found


def _order(sort: str) -> list[ColumnElement[Any]]:
    leading = {
        "saved": [entries.c.saved_tokens],
        "lost": [entries.c.saved_tokens],
        "largest": [entries.c.after_tokens],
    }
    columns = [*leading.get(sort, []), *_KEY]
    return [column.asc() if sort in ("oldest", "lost") else column.desc() for column in columns]


def call_of(ledger: Ledger, host: str, time_us: int, seq: int) -> tuple[Entry, list[Entry]] | None:
    """Return one entry and the other entries of its call."""
    query = (
        select(entries).where(entries.c.time_us == time_us, entries.c.host == host).order_by(entries.c.seq)
    )
    found = _fetch(ledger, query)
    for entry in found:
        if entry.seq == seq:
            call = entry.agent, entry.session, entry.call_id
            others = [each for each in found if (each.agent, each.session, each.call_id) == call]
            return entry, [each for each in others if each.call_id and each is not entry]
    return None


def stream_entries(
    ledger: Ledger, where: Filter, columns: Sequence[str], search: str = ""
) -> Iterator[Sequence[Any]]:
    """Yield batches of rows, oldest first, all from one state of the ledger."""
    query = select(*(entries.c[name] for name in columns)).where(*conditions(ledger, where, search))
    with ledger.peek() as connection:
        yield from bulk.batches(connection, query.order_by(*_KEY))


def extent(ledger: Ledger) -> tuple[int, int] | None:
    """Return the times of the first and the last entry, or None for a ledger that has none."""
    with ledger.read() as connection:
        first, last = (connection.scalar(select(end(entries.c.time_us))) for end in (func.min, func.max))
    return None if first is None else (first, last)


def _fetch(ledger: Ledger, query: Select[*tuple[Any, ...]]) -> list[Entry]:
    with ledger.read() as connection:
        return list(starmap(Entry, connection.execute(query)))
