"""Totals for each value of a dimension, or for each day, week or month."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec.structs import astuple

from rtk_ledger.errors import BadInput
from rtk_ledger.queries.filter import DIMENSIONS, Filter
from rtk_ledger.queries.totals import EVERY_MEASURE, Totals, totals_by
from rtk_ledger.store.ledger import Ledger

PERIODS = ("day", "week", "month")
GROUPINGS = ("command", *DIMENSIONS, *PERIODS)


def groupings(text: str) -> list[str]:
    """Read `agent` or `agent,day`."""
    names = list(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    if unknown := [name for name in names if name not in GROUPINGS]:
        raise BadInput(f"by must be one or more of {', '.join(GROUPINGS)}; not {unknown[0][:40]!r}.")
    return names


def breakdown(
    ledger: Ledger, where: Filter, by: Sequence[str], measures: Sequence[str] = EVERY_MEASURE
) -> dict[tuple[str, ...], Totals]:
    """Like `totals_by`, with weeks and months, and with `command` for a command's family."""
    stored = ["day" if name in PERIODS else "family" if name == "command" else name for name in by]
    found = totals_by(ledger, where, stored, measures)
    if not {"week", "month"} & set(by):
        return found
    merged: dict[tuple[str, ...], list[Totals]] = {}
    for key, sums in found.items():
        named = zip(by, key, strict=True)
        group = tuple(period_of(date.fromisoformat(v), name) if name in PERIODS else v for name, v in named)
        merged.setdefault(group, []).append(sums)
    return {key: added(parts) for key, parts in sorted(merged.items())}


def added(parts: Sequence[Totals]) -> Totals:
    return Totals(*map(sum, zip(*map(astuple, parts), strict=True)))


def period_of(day: date, period: str) -> str:
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar()[:2])
    return day.isoformat()[: 7 if period == "month" else None]


def days_between(first: date, last: date) -> list[date]:
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]
