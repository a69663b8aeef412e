"""Chooses the index that leads to a filter's entries past the fewest others, by the counts in the totals.

SQLite keeps no such counts, and would take whichever index it met first. Adding nothing to a column, as is done
throughout, keeps a database from using that column's index.
"""

from sqlalchemy import ColumnElement, literal_column, select

from rtk_ledger.queries.filter import ANY, Filter
from rtk_ledger.queries.matching_entries import conditions, is_faulty, period
from rtk_ledger.queries.totals import total
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import LOSING, entries

Conditions = list[ColumnElement[bool]]

_NAMED = ("family", "project")
_SIGNS = ("entries", "regressions", "lost_tokens", "before_tokens", "after_tokens")


class Narrowed:
    def __init__(self, ledger: Ledger, where: Filter, search: str) -> None:
        self._ledger, self._where, self._search = ledger, where, search
        sums = total(ledger, where, _SIGNS)
        self.admitted = sums.entries
        self.gains, self.losses = sums.saved_tokens + sums.lost_tokens > 0, sums.regressions > 0
        counts = {
            each: (sums if each == where else total(ledger, each, ["entries"])).entries
            for each in _lookups(where)
        }
        # The part of the filter that an index answers, and how many entries that leaves to be read.
        self.lookup = min(counts, key=counts.__getitem__)
        self.candidates = counts[self.lookup]
        # The index of the faults holds no figure. With no lookup, the figure's own index is walked.
        self.holds_figures = bool(self.lookup.dimensions()) and not self.lookup.cause
        self.index_suffices = self.lookup == where and not (search or self.lookup.cause)

    def in_index(self, figure: str = "") -> Conditions:
        """What an index that holds the figure can test alone, which includes the sign of a saving."""
        start, end = period(self._ledger, self._where)
        # PostgreSQL has counts of its own, and misjudges a range over a sum.
        time_us = entries.c.time_us + 0 if self._ledger.is_file else entries.c.time_us
        dated, saved = time_us.between(start, end - 1), entries.c.saved_tokens
        if self.lookup.regression:
            # Spelled as the index spells it, or the database would not use that.
            return [literal_column(LOSING), dated, *self._spelled(self.lookup)]
        if self.holds_figures:
            return [*conditions(self._ledger, self.lookup), *self._signs(saved + 0)]
        return [dated, *(self._signs(saved) if figure == saved.name else ())]

    def by_lookup(self) -> Conditions:
        """The whole filter but its dates, which only the chosen index can serve."""
        if not self.lookup.regression:
            return self._spelled(self._where, self._search, *self.lookup.dimensions())
        if self.index_suffices:
            return self.in_index()
        # SQLite would read each entry before it tested what the index holds.
        times = select(entries.c.time_us).where(*self.in_index()).correlate(None)
        return [entries.c.time_us.in_(times), *self.by_key()]

    def by_key(self) -> Conditions:
        """The same, for entries that are found by their keys."""
        return self._spelled(self._where, self._search)

    def _spelled(self, where: Filter, search: str = "", *indexed: str) -> Conditions:
        named = [
            (entries.c[name] if name in indexed else entries.c[name] + "") == value
            for name, value in where.dimensions().items()
            if name in _NAMED
        ]
        rest = where.but(since=None, until=None, family=None, project=None)
        return [*named, *conditions(self._ledger, rest, search)]

    def _signs(self, saved: ColumnElement[int]) -> Conditions:
        return [saved >= 0] * (not self.losses) + [saved <= 0] * (not self.gains)


def _lookups(where: Filter) -> list[Filter]:
    dated = Filter(where.since, where.until)
    if where.regression:
        return [dated.but(regression=where.regression, family=where.family, project=where.project)]
    found = [dated.but(**{name: value}) for name, value in where.dimensions().items() if name in _NAMED]
    if is_faulty(where):
        found.append(dated.but(cause=ANY))
    return found or [dated]
