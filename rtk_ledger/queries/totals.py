"""Sums of entries, read from the stored totals so that they cost the same at any size."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import BigInteger, ColumnElement, Table, and_, case, cast, func, not_, or_, select, true

from rtk_ledger.queries.filter import ANY, Filter
from rtk_ledger.records import THROUGH_RTK
from rtk_ledger.store import bulk
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import totals as stored
from rtk_ledger.store.totals import OPTIONAL, cube_of

Unknown = Literal["", "unmeasured", "unproven"]


class Totals(Struct, gc=False):
    """A measure that was not asked for stays 0."""

    entries: int = 0
    calls: int = 0
    rtk_rows: int = 0
    before_bytes: int = 0
    after_bytes: int = 0
    before_tokens: int = 0
    after_tokens: int = 0
    claimed_tokens: int = 0
    headline_tokens: int = 0
    floored: int = 0
    agent_limit: int = 0
    baseline: int = 0
    going_back: int = 0
    regressions: int = 0
    lost_tokens: int = 0  # by the regressions, as a positive number
    observed: int = 0  # calls whose faults we could have seen
    fail_opens: int = 0
    blocked: int = 0
    parse_fallbacks: int = 0
    unmeasured: int = 0  # entries
    unproven: int = 0
    unsettled: int = 0  # the unproven entries that did go through rtk
    compared_tokens: int = 0  # the before of the entries whose saving is known
    compared_after: int = 0
    inferred: int = 0
    tokens_estimated: int = 0
    rewrite_us: int = 0
    timed_rewrites: int = 0
    spilled: int = 0
    reopened: int = 0
    written_tokens: int = 0  # saved tokens that a later response would have had in its context
    reread_tokens: int = 0  # and again for each response after that one

    @property
    def saved_tokens(self) -> int:
        return self.before_tokens - self.after_tokens

    @property
    def saved_bytes(self) -> int:
        return self.before_bytes - self.after_bytes

    @property
    def saved_share(self) -> float | None:
        saved = self.compared_tokens - self.compared_after
        return None if self.unknown else ratio(saved, self.compared_tokens)

    @property
    def fail_open_rate(self) -> float | None:
        return ratio(self.fail_opens, self.observed)

    @property
    def parse_fallback_rate(self) -> float | None:
        return ratio(self.parse_fallbacks, self.rtk_rows)

    @property
    def rewrite_ms(self) -> float | None:
        return ratio(self.rewrite_us / 1000, self.timed_rewrites)

    @property
    def unknown(self) -> Unknown:
        """Why the saving is not a finding, if it is not."""
        # Where no gain could have been seen, the side costs that were seen are not a net loss.
        if self.saved_tokens > 0 or self.rtk_rows > self.unsettled:
            return ""
        return "unmeasured" if self.unmeasured and not self.rtk_rows else "unproven" if self.left_out else ""

    @property
    def known_saving(self) -> int | None:
        return None if self.unknown else self.saved_tokens

    @property
    def left_out(self) -> int:
        """The entries that went through rtk to no known effect."""
        return self.unmeasured + self.unsettled


EVERY_MEASURE = Totals.__struct_fields__
# What it takes to tell a saving, and whether it is known.
NET = ("rtk_rows", "before_tokens", "after_tokens", "unmeasured", "unsettled")
SHARE = (*NET, "compared_tokens", "compared_after")
SAVINGS = (*SHARE, "entries", "calls", "claimed_tokens")


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def total(ledger: Ledger, where: Filter, measures: Sequence[str] = EVERY_MEASURE) -> Totals:
    return totals_by(ledger, where, (), measures).get((), Totals())


def totals_by(
    ledger: Ledger,
    where: Filter,
    by: Sequence[str],
    measures: Sequence[str] = EVERY_MEASURE,
    **among: Sequence[str],
) -> dict[tuple[str, ...], Totals]:
    """Group by `day` or any of the filter's dimensions. The groups come in order; empty ones are absent.

    `among` narrows dimensions to several values each.
    """
    groups = [stored.c[name] for name in by]
    sums = [cast(func.sum(_measure(name, ledger)), BigInteger) for name in measures]
    narrowed = [stored.c[name].in_(values) for name, values in among.items()]
    query = select(*groups, *sums).where(*_in_cube(where, by, among), *matching(stored, where), *narrowed)
    query = query.group_by(*groups)
    with ledger.read() as connection:
        rows = [row for batch in bulk.batches(connection, query) for row in batch if row[-1] is not None]
    width = len(by)
    found = {tuple(row[:width]): Totals(**dict(zip(measures, row[width:], strict=True))) for row in rows}
    return dict(sorted(found.items()))


def matching(table: Table, where: Filter) -> list[ColumnElement[bool]]:
    """The filter's conditions on the columns that the table has. Dates apply where it has a `day`."""
    found = [
        table.c[name] != "" if value == ANY and name in ("cause", "regression") else table.c[name] == value
        for name, value in where.dimensions().items()
        if name in table.c
    ]
    if "day" in table.c and where.since:
        found.append(table.c.day >= where.since.isoformat())
    if "day" in table.c and where.until:
        found.append(table.c.day <= where.until.isoformat())
    return found


def _in_cube(where: Filter, by: Sequence[str], among: Iterable[str]) -> list[ColumnElement[bool]]:
    fixed = {*where.dimensions(), *among, *(["day"] if where.since or where.until else [])}
    needed = fixed | set(by)
    found = [stored.c.cube == cube_of(*needed)]
    for place, name in enumerate(OPTIONAL):
        if name not in needed:
            found.append(stored.c[name] == "")
        elif name not in fixed and fixed & set(OPTIONAL[place + 1 :]):
            # Listing this part of the key lets the database seek to the later part that is filtered.
            names = stored.alias()
            found.append(stored.c[name].in_(select(names.c[name]).where(names.c.cube == cube_of(name))))
    return found


def _measure(name: str, ledger: Ledger) -> ColumnElement[Any]:
    column = stored.c
    value: ColumnElement[Any]
    match name:
        case "regressions":
            condition, value = column.regression != "", column.entries
        case "lost_tokens":
            condition, value = column.regression != "", column.after_tokens - column.before_tokens
        case "observed":
            condition, value = _rated(ledger), column.observed
        case "fail_opens":
            condition, value = and_(column.outcome == "fail_open", _rated(ledger)), column.observed
        case "blocked":
            condition, value = column.outcome == "blocked", column.calls
        case "parse_fallbacks":
            condition, value = column.cause == "parse_fallback", column.rtk_rows
        case "unmeasured" | "unproven":
            condition, value = column.evidence == name, column.entries
        case "unsettled":
            condition, value = (
                and_(column.evidence == "unproven", column.outcome.in_(THROUGH_RTK)),
                column.entries,
            )
        case "compared_tokens" | "compared_after":
            condition = column.evidence.not_in(["unproven", "unmeasured"])
            value = column.before_tokens if name == "compared_tokens" else column.after_tokens
        case _:
            return column[name]
    return case((condition, value), else_=0)


def _rated(ledger: Ledger) -> ColumnElement[bool]:
    """A surface that is declared not wrapped counts in no rate. A named host outranks `*`."""
    unrated = []
    for (host, agent), wrapped in ledger.wrapped.items():
        if not wrapped:
            named = [each for each, its_agent in ledger.wrapped if its_agent == agent]
            hosts = stored.c.host.not_in(named) if host == "*" else stored.c.host == host
            unrated.append(and_(stored.c.agent == agent, hosts))
    return not_(or_(*unrated)) if unrated else true()
