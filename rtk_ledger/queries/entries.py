"""Single entries: pages of them, one of them, or a stream of all."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from msgspec import Struct
from sqlalchemy import Select, func, select

from rtk_ledger.errors import not_one_of
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.matching_entries import conditions
from rtk_ledger.queries.paging import Key, Order, Pager
from rtk_ledger.queries.totals import totals_by
from rtk_ledger.records import Entry
from rtk_ledger.store import bulk
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import entries

PAGE_SIZE = 50
LAST_PAGE = 10**9
SORTS = {
    "newest": Order("Newest", "", descending=True),
    "oldest": Order("Oldest", "", descending=False),
    "saved": Order("Most saved", "saved_tokens", descending=True),
    "lost": Order("Most lost", "saved_tokens", descending=False),
    "largest": Order("Largest", "after_tokens", descending=True),
}


class Page(Struct):
    entries: list[Entry]
    number: int
    total: int | None  # unknown for a search that has more pages
    more: bool
    size: int

    @property
    def pages(self) -> int | None:
        return None if self.total is None else -(-self.total // self.size)


def entry_page(
    ledger: Ledger,
    where: Filter,
    search: str = "",
    sort: str = "newest",
    number: int = 1,
    size: int = PAGE_SIZE,
) -> Page:
    if sort not in SORTS:
        raise not_one_of("sort", SORTS, sort)
    skip, search = (number - 1) * size, search.strip()
    with ledger.read() as connection:
        days = {day: sums.entries for (day,), sums in totals_by(ledger, where, ["day"], ["entries"]).items()}
        count: int | None = sum(days.values())
        keys = []
        if count and skip < count:
            keys = Pager(ledger, connection, where, search, SORTS[sort]).keys(days, skip, size + 1)
        held: dict[Key, Entry] = {}
        for times in bulk.in_lists([key[0] for key in keys[:size]]):
            query = select(entries).where(entries.c.time_us.in_(times))
            held |= {(each.time_us, each.host, each.seq): each for each in _fetch(ledger, query)}
    more = len(keys) > size
    if search:
        count = None if more or (skip and not keys) else skip + len(keys)
    return Page([held[key] for key in keys[:size]], number, count, more, size)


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
        yield from bulk.batches(connection, query.order_by(*entries.primary_key))


def extent(ledger: Ledger) -> tuple[int, int] | None:
    """Return the times of the first and the last entry, or None for a ledger that has none."""
    with ledger.read() as connection:
        first, last = (connection.scalar(select(end(entries.c.time_us))) for end in (func.min, func.max))
    return None if first is None else (first, last)


def _fetch(ledger: Ledger, query: Select[*tuple[Any, ...]]) -> list[Entry]:
    with ledger.read() as connection:
        return list(starmap(Entry, connection.execute(query)))
