"""Totals beside those of the period before, for the whole and for each row of a ranking."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from msgspec import Struct

from rtk_ledger.errors import not_one_of
from rtk_ledger.queries.entries import extent
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import EVERY_MEASURE, NET, Totals, total, totals_by
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.times import to_datetime

ORDERS: dict[str, Callable[[Totals], Any]] = {
    # A loss matters as much as a gain, and a ranking that is cut short must not hide it.
    "impact": lambda sums: (-abs(sums.known_saving or 0), -sums.entries),
    "saved": lambda sums: -sums.saved_tokens,
    "lost": lambda sums: sums.saved_tokens,
    "entries": lambda sums: -sums.entries,
    "claimed": lambda sums: -sums.claimed_tokens,
    "regressions": lambda sums: -sums.regressions,
}


class Row(Struct, gc=False):
    name: str
    now: Totals
    earlier: Totals | None = None  # None where there is no period before, or it holds nothing
    weight: float = 0  # its saving or loss, as a share of the ranking's largest

    def change(self, figure: str) -> Any:
        if self.earlier is None:
            return None
        now, earlier = getattr(self.now, figure), getattr(self.earlier, figure)
        return None if now is None or earlier is None else now - earlier


class Headline(Row):
    # The ledger's first day, if it lies within the period before: the change then overstates growth.
    begins: date | None = None


def headline(ledger: Ledger, where: Filter, previous: Filter | None) -> Headline:
    earlier = total(ledger, previous) if previous else None
    held = earlier if earlier and earlier.entries else None
    return Headline("", total(ledger, where), held, begins=_late_start(ledger, previous))


def _late_start(ledger: Ledger, previous: Filter | None) -> date | None:
    if previous and previous.since and previous.until and (held := extent(ledger)):
        first = to_datetime(held[0], ledger.zone).date()
        return first if previous.since < first <= previous.until else None
    return None


def ranking(
    ledger: Ledger,
    where: Filter,
    dimension: str,
    previous: Filter | None = None,
    order: str = "impact",
    measures: Sequence[str] = EVERY_MEASURE,
    compared: int | None = None,
) -> list[Row]:
    """Only the first `compared` rows get their earlier totals, since a page shows no more."""
    if order not in ORDERS:
        raise not_one_of("sort", ORDERS, order)
    found = totals_by(ledger, where, [dimension], measures)
    largest = max((abs(sums.known_saving or 0) for sums in found.values()), default=0) or 1
    rows = [Row(name, sums, None, abs(sums.known_saving or 0) / largest) for (name,), sums in found.items()]
    rows.sort(key=lambda row: ORDERS[order](row.now))
    if rows and previous and total(ledger, previous, ["entries"]).entries:
        among = {dimension: [row.name for row in rows[:compared]]} if compared else {}
        earlier = totals_by(ledger, previous, [dimension], NET, **among)
        for row in rows[:compared]:
            row.earlier = earlier.get((row.name,), Totals())
    return rows
