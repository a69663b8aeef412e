"""Finds the keys of one page of entries without reading the ledger through.

Only keys are selected, so that skipping and sorting stay within an index wherever the filter allows.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, select

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.matching_entries import Stretch, period, stretches
from rtk_ledger.queries.narrowing import Conditions, Narrowed
from rtk_ledger.records import DAY
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import entries

Key = tuple[int, str, int]
Query = Select[*tuple[Any, ...]]

# How many of an index's leading entries to try, beyond twice those that an even spread would need.
TRIED = 2000
# Reading one entry by its key costs about as much as reading this many in the order of an index, or of the table.
_COST_IN_INDEX, _COST_IN_TABLE = 10, 50
# The entries of a rare filter are sought only on the days that the totals name.
_FEW_DAYS = 20
_KEY = tuple(entries.primary_key)


class Order(NamedTuple):
    name: str
    figure: str  # "" for time alone
    descending: bool


class Pager:
    def __init__(
        self, ledger: Ledger, connection: Connection, where: Filter, search: str, order: Order
    ) -> None:
        self._ledger, self._connection, self._search, self._order = ledger, connection, search, order
        self._where, self._narrowed = where, Narrowed(ledger, where, search)

    def keys(self, days: Mapping[str, int], skip: int, limit: int) -> list[Key]:
        """`days` counts the entries that the filter admits on each day."""
        all_tie = self._order.figure == "saved_tokens" and not (self._narrowed.gains or self._narrowed.losses)
        if self._order.figure and not all_tie:
            return [row[1:] for row in self._by_figure(days, skip, limit)]
        where = self._where
        # The counts say in which day a page begins, so the last page costs the same as the first.
        for day in () if self._search else sorted(days, reverse=self._order.descending):
            if skip < days[day]:
                where = where.but(**{"until" if self._order.descending else "since": date.fromisoformat(day)})
                break
            skip -= days[day]
        found: list[Key] = []
        query, within = self._through(where, days)
        query = query.limit(bindparam("wanted"))
        for start, end in within:
            found += self._rows(query, start=start, end=end, wanted=skip + limit - len(found))
            if len(found) == skip + limit:
                break
        return found[skip:]

    def _by_figure(self, days: Collection[str], skip: int, limit: int) -> list[Any]:
        narrowed, figure = self._narrowed, entries.c[self._order.figure]
        leading = self._sorted(
            narrowed.in_index(figure.name), figure + 0 if narrowed.holds_figures else figure
        )
        if narrowed.index_suffices:
            return self._rows(leading.offset(skip).limit(limit))
        rest, within = self._through(self._where, days, figure + 0)
        share = 1.0
        if self._search:
            # The totals cannot count a search's matches, but the notes of the hours can show that they are few.
            within = list(within)
            share = min(1.0, sum(end - start for start, end in within) / (len(days) * DAY))
        for count in self._tries(skip + limit, share):
            first = leading.with_only_columns(*_KEY).limit(count).subquery()
            among = [column == first.c[column.name] for column in _KEY]
            query = self._sorted([*among, *narrowed.by_key()], figure + 0)
            if len(rows := self._rows(query.offset(skip).limit(limit))) == limit:
                return rows
        rest = rest.limit(skip + limit)
        rows = [row for start, end in within for row in self._rows(rest, start=start, end=end)]
        # Entries of one moment lie in one stretch, and keep the database's own order of hosts.
        return sorted(rows, key=itemgetter(0, 1), reverse=self._order.descending)[skip : skip + limit]

    def _tries(self, wanted: int, share: float) -> Iterator[int]:
        """Yield how many of the index's leading entries to read, while that beats reading that share of all."""
        narrowed = self._narrowed
        needed, rest = 2 * wanted * narrowed.candidates // narrowed.admitted, narrowed.candidates * share
        if narrowed.holds_figures:
            # A try sorts all that the index holds for the filter, so there is only one.
            if (TRIED + needed) * _COST_IN_INDEX < rest:
                yield TRIED + needed
        elif not narrowed.lookup.cause:
            count = TRIED // 5 + needed
            while count * _COST_IN_TABLE < rest:
                yield count
                count *= 5

    def _through(
        self, where: Filter, days: Collection[str], *figure: ColumnElement[int]
    ) -> tuple[Query, Iterable[Stretch]]:
        """Return a query for the entries of a stretch, and the stretches to ask it for, in order."""
        narrowed = self._narrowed
        # The index of the losses is not in order of time, and would lose to the table if that could count.
        time_us = entries.c.time_us + 0 if narrowed.lookup.regression else entries.c.time_us
        within = time_us >= bindparam("start"), time_us < bindparam("end")
        query = self._sorted([*narrowed.by_lookup(), *within], *figure, time_us=time_us)
        if narrowed.lookup.regression or narrowed.candidates < TRIED:
            # So few entries are read that one pass beats asking which hours hold them.
            return query, [period(self._ledger, where)]
        periods, backwards = [where], self._order.descending
        if len(days) <= _FEW_DAYS:
            dates = sorted(map(date.fromisoformat, days), reverse=backwards)
            periods = [
                where.but(since=day, until=day)
                for day in dates
                if (where.since or day) <= day <= (where.until or day)
            ]
        each_period = (
            stretches(self._ledger, self._connection, each, self._search, backwards) for each in periods
        )
        return query, chain.from_iterable(each_period)

    def _sorted(
        self,
        admitted: Conditions,
        *figure: ColumnElement[int],
        time_us: ColumnElement[int] = entries.c.time_us,
    ) -> Query:
        columns = [*figure, time_us, *_KEY[1:]]
        query = select(*columns).where(*admitted)
        return query.order_by(*(column.desc() if self._order.descending else column for column in columns))

    def _rows(self, query: Query, **values: int) -> list[Any]:
        return list(map(tuple, self._connection.execute(query, values)))
