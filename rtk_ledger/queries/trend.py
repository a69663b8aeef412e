"""Totals over time, in days, weeks or months as the length of the period suits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby

from msgspec import Struct

from rtk_ledger.queries.breakdown import added, days_between, period_of
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import Totals, totals_by
from rtk_ledger.store.ledger import Ledger

_LONGEST_BY_DAY, _LONGEST_BY_WEEK = 120, 730


class Span(Struct, frozen=True):
    name: str
    since: date
    until: date


class Trend(Struct):
    interval: str
    spans: list[Span]
    # One total for each span, or None where it has no entries. With no split, the one name is "".
    series: dict[str, list[Totals | None]]


def trend(ledger: Ledger, where: Filter, measures: Sequence[str], split: str = "") -> Trend:
    by_name: dict[str, dict[date, Totals]] = defaultdict(dict)
    for (day, *name), sums in totals_by(
        ledger, where, ["day", split] if split else ["day"], measures
    ).items():
        by_name["".join(name)][date.fromisoformat(day)] = sums
    days = _days(where, [day for each in by_name.values() for day in each])
    interval = "day" if len(days) <= _LONGEST_BY_DAY else "week" if len(days) <= _LONGEST_BY_WEEK else "month"
    grouped = {name: list(within) for name, within in groupby(days, lambda day: period_of(day, interval))}
    return Trend(
        interval,
        [Span(name, within[0], within[-1]) for name, within in grouped.items()],
        {name: [_sum(own, within) for within in grouped.values()] for name, own in sorted(by_name.items())},
    )


def _days(where: Filter, seen: list[date]) -> list[date]:
    """The period's own days, unless it is so long that its empty ends would crowd out the data."""
    if where.since and where.until and (where.until - where.since).days < _LONGEST_BY_WEEK:
        return days_between(where.since, where.until)
    return days_between(min(seen), max(seen)) if seen else []


def _sum(totals: Mapping[date, Totals], days: list[date]) -> Totals | None:
    parts = [totals[day] for day in days if day in totals]
    return added(parts) if parts else None
