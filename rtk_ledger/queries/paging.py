"""Finds the keys of one page of entries without reading the ledger through.

Only keys are selected, so that skipping and sorting stay within an index wherever the filter allows.
"""

from collections.abc import Mapping
from datetime import date
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, select, tuple_

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.matching_entries import conditions, is_faulty, period, stretches
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import entries

Key = tuple[int, str, int]

# How far to follow a figure's own index, before a filter that few entries pass makes that the slow way.
WALKED, _WALKED_FOR_EACH = 4000, 10


class Order(NamedTuple):
    name: str
    figure: str  # "" for time alone
    descending: bool


class Pager:
    def __init__(
        self, ledger: Ledger, connection: Connection, where: Filter, search: str, order: Order
    ) -> None:
        self._ledger, self._connection, self._search, self._order = ledger, connection, search, order
        self._where = where

    def keys(self, days: Mapping[str, int], skip: int, limit: int) -> list[Key]:
        """`days` counts the entries that the filter admits on each day."""
        if self._order.figure:
            return [row[1:] for row in self._by_figure(skip, limit)]
        where = self._where
        # The counts say in which day a page begins, so the last page costs the same as the first.
        for day in () if self._search else sorted(days, reverse=self._order.descending):
            if skip < days[day]:
                where = where.but(**{"until" if self._order.descending else "since": date.fromisoformat(day)})
                break
            skip -= days[day]
        found: list[Key] = []
        query = self._within(self._sorted(self._where.but(since=None, until=None))).limit(bindparam("wanted"))
        for start, end in stretches(
            self._ledger, self._connection, where, self._search, self._order.descending
        ):
            found += self._rows(query, start=start, end=end, wanted=skip + limit - len(found))
            if len(found) == skip + limit:
                break
        return found[skip:]

    def _by_figure(self, skip: int, limit: int) -> list[Any]:
        where, figure, descending = self._where, entries.c[self._order.figure], self._order.descending
        if where == Filter(where.since, where.until) and not self._search:
            # The figure's index holds the times too, so it answers alone. Adding 0 keeps the database to it.
            start, end = period(self._ledger, where)
            query = self._sorted(Filter(), figure).where((entries.c.time_us + 0).between(start, end - 1))
            return self._rows(query.offset(skip).limit(limit))
        if where.family is None and where.project is None and not is_faulty(where):
            # Many entries can tie on the figure, so the walk's edge is a time as well.
            columns = figure, entries.c.time_us
            walk = select(*columns).order_by(*(each.desc() if descending else each for each in columns))
            for edge in self._rows(walk.offset(WALKED + _WALKED_FOR_EACH * (skip + limit)).limit(1)):
                query = self._sorted(where, figure).where(
                    tuple_(*columns) > edge if descending else tuple_(*columns) < edge
                )
                if len(rows := self._rows(query.offset(skip).limit(limit))) == limit:
                    return rows
        query = self._within(self._sorted(where.but(since=None, until=None), figure + 0)).limit(skip + limit)
        rows = []
        for start, end in stretches(self._ledger, self._connection, where, self._search, descending):
            rows += self._rows(query, start=start, end=end)
        # Entries of one moment lie in one stretch, and keep the database's own order of hosts.
        return sorted(rows, key=itemgetter(0, 1), reverse=descending)[skip : skip + limit]

    def _sorted(self, where: Filter, *leading: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        columns = [*leading, *entries.primary_key]
        query = select(*columns).where(*conditions(self._ledger, where, self._search))
        return query.order_by(*(column.desc() if self._order.descending else column for column in columns))

    def _within(self, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        return query.where(entries.c.time_us >= bindparam("start"), entries.c.time_us < bindparam("end"))

    def _rows(self, query: Select[*tuple[Any, ...]], **values: int) -> list[Any]:
        return list(map(tuple, self._connection.execute(query, values)))
