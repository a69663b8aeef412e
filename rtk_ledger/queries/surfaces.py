"""Whether rtk works on each surface, an agent on a host, and whether that is what the user declared."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, bindparam, func, select

from rtk_ledger.queries.filter import Filter
from rtk_ledger.records import DAY, FAULTS, THROUGH_RTK
from rtk_ledger.settings import Surface
from rtk_ledger.store import tables
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.totals import cube_of
from rtk_ledger.text.times import day_start, to_datetime

Status = Literal[
    "working", "failing", "unmeasured", "not_installed", "silent", "idle", "not_wrapped", "unexpected_rtk"
]

RECENT_DAYS = 7
NOTABLE_SHARE = 0.1
# A status rests on the newest days that hold this many calls, so that a fix shows soon after it is made.
_ENOUGH_CALLS = 20

_TOTALS, _ENTRIES = tables.totals.c, tables.entries.c
_DAILY = (_TOTALS.cube == cube_of("day"), _TOTALS.project == "", _TOTALS.family == "")
_NEWEST_ENTRY = (
    select(_ENTRIES.time_us)
    .where(_ENTRIES.time_us < bindparam("until"))
    .where(_ENTRIES.host == bindparam("host"), _ENTRIES.agent == bindparam("agent"))
    .order_by(_ENTRIES.time_us.desc())
    .limit(1)
)


class SurfaceHealth(Struct, frozen=True):
    host: str  # `*` for an agent that is declared for every host and was seen on none
    agent: str
    status: Status
    sentence: str
    flagged: bool  # it needs someone's attention
    last_seen_us: int | None
    calls: int  # in the last RECENT_DAYS days
    declared: Literal["", "expected", "not_wrapped"] = ""
    cause: str = ""  # the commonest cause of a failing surface's faults
    note: str = ""


class _Tally:
    """Calls by outcome, and by the cause of their fault."""

    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.causes: Counter[str] = Counter()
        self.observed = self.unmeasured = self.rtk_rows = 0

    def add(self, outcome: str, cause: str, evidence: str, calls: int, observed: int, rtk_rows: int) -> None:
        self.outcomes[outcome] += calls
        self.causes[cause] += calls if outcome in FAULTS else 0
        self.observed += observed
        self.unmeasured += calls if evidence == "unmeasured" else 0
        self.rtk_rows += rtk_rows

    def count(self, outcomes: tuple[str, ...]) -> int:
        return sum(self.outcomes[outcome] for outcome in outcomes)


_Row = tuple[str, str, str, int, int, int]
_Recent = dict[tuple[str, str], dict[str, list[_Row]]]


def surface_health(ledger: Ledger, declared: list[Surface], now_us: int) -> list[SurfaceHealth]:
    """Return every surface that was declared or seen by `now_us`, flagged ones first."""
    today = to_datetime(now_us, ledger.zone).date()
    rules = {(surface.host, surface.agent): surface for surface in declared}
    found = []
    with ledger.read() as connection:
        recent = _recent(connection, today)
        for (host, agent), day in _last_days(connection, today, recent).items():
            until = min(now_us + 1, day_start(date.fromisoformat(day) + timedelta(1), ledger.zone))
            seen_us = connection.scalar(_NEWEST_ENTRY, {"until": until, "host": host, "agent": agent})
            rule = rules.get((host, agent)) or rules.get(("*", agent))
            if seen_us is not None:
                found.append(_health(host, agent, rule, recent.get((host, agent), {}), seen_us, now_us))
    covered = {(host, each.agent) for each in found for host in (each.host, "*")}
    found += [_health(*pair, rule, {}, None, now_us) for pair, rule in rules.items() if pair not in covered]
    return sorted(found, key=lambda each: (not each.flagged, each.host, each.agent))


def within(surfaces: list[SurfaceHealth], where: Filter) -> list[SurfaceHealth]:
    """Those of the filter's host and agent. Its other parts say nothing about a surface."""
    return [
        each
        for each in surfaces
        if where.agent in (None, each.agent) and (where.host in (None, each.host) or each.host == "*")
    ]


def _recent(connection: Connection, today: date) -> _Recent:
    keys = [_TOTALS[name] for name in ("day", "host", "agent", "outcome", "cause", "evidence")]
    sums = [func.sum(_TOTALS[name]) for name in ("calls", "observed", "rtk_rows")]
    in_range = _TOTALS.day.between(str(today - timedelta(RECENT_DAYS - 1)), str(today))
    recent: _Recent = defaultdict(lambda: defaultdict(list))
    for day, host, agent, outcome, cause, evidence, calls, observed, rows in connection.execute(
        select(*keys, *sums).where(*_DAILY, in_range).group_by(*keys)
    ):
        recent[host, agent][day].append((outcome, cause, evidence, int(calls), int(observed), int(rows)))
    return recent


def _last_days(connection: Connection, today: date, recent: _Recent) -> dict[tuple[str, str], str]:
    days = {pair: max(rows) for pair, rows in recent.items()}
    ever = select(_TOTALS.host, _TOTALS.agent).where(_TOTALS.cube == cube_of()).distinct()
    for host, agent in connection.execute(ever).all():
        if (host, agent) not in days:
            own = (_TOTALS.host == host, _TOTALS.agent == agent, _TOTALS.day <= str(today))
            newest = select(_TOTALS.day).where(*_DAILY, *own).order_by(_TOTALS.day.desc()).limit(1)
            if day := connection.scalar(newest):
                days[host, agent] = day
    return days


def _health(
    host: str, agent: str, rule: Surface | None, days: dict[str, list[_Row]], seen_us: int | None, now_us: int
) -> SurfaceHealth:
    week, latest = _Tally(), _Tally()
    for day in sorted(days, reverse=True):
        for tally in (week, latest) if latest.outcomes.total() < _ENOUGH_CALLS else (week,):
            for row in days[day]:
                tally.add(*row)
    if rule and rule.rtk == "not_wrapped":
        status, sentence = _unwrapped(week)
    elif rule and (seen_us is None or now_us - seen_us > rule.silent_after_days * DAY):
        status, sentence = "silent", f"rtk is expected here, but {_absence(seen_us, now_us)}."
    elif not days:
        status, sentence = "idle", f"Not in use: {_absence(seen_us, now_us)}."
    else:
        status, sentence = _active(latest)
    unwanted = ("failing", "unmeasured", "silent", "unexpected_rtk", *(["not_installed"] if rule else []))
    return SurfaceHealth(
        host,
        agent,
        status,
        sentence,
        flagged=status in unwanted,
        last_seen_us=seen_us,
        calls=week.outcomes.total(),
        declared=rule.rtk if rule else "",
        cause=latest.causes.most_common(1)[0][0] if status == "failing" else "",
        note=rule.note if rule else "",
    )


def _absence(seen_us: int | None, now_us: int) -> str:
    if seen_us is None:
        return "no call has been seen"
    days = (now_us - seen_us) // DAY
    return f"the last call was {f'{days} days' if days > 1 else f'{(now_us - seen_us) * 24 // DAY} h'} ago"


def _unwrapped(week: _Tally) -> tuple[Status, str]:
    # A model may type `rtk` where there is none, so a direct call counts only by its row.
    if ran := max(week.outcomes["rewritten"], week.rtk_rows):
        return (
            "unexpected_rtk",
            f"Declared as not wrapped, yet {ran:,} of its recent commands went through rtk.",
        )
    return "not_wrapped", "Not wrapped, as declared. It counts in no rate."


def _active(tally: _Tally) -> tuple[Status, str]:
    calls, through, faults = tally.outcomes.total(), tally.count(THROUGH_RTK), tally.count(FAULTS)
    if faults and faults >= NOTABLE_SHARE * max(tally.observed, tally.rtk_rows):
        blocked = f", and {tally.outcomes['blocked']:,} never ran" if tally.outcomes["blocked"] else ""
        return "failing", f"rtk failed on {faults:,} of the latest {calls:,} calls{blocked}."
    if tally.unmeasured * 2 > through and tally.unmeasured >= NOTABLE_SHARE * calls:
        return (
            "unmeasured",
            f"rtk ran but left no row for {tally.unmeasured:,} calls, so their saving is unknown.",
        )
    if not tally.outcomes["rewritten"] and not tally.rtk_rows and tally.outcomes["not_installed"]:
        return "not_installed", f"No rtk integration was active for the latest {calls:,} calls."
    unseen = "" if tally.observed else " Faults cannot be seen here."
    return "working", f"{through:,} of the latest {calls:,} calls went through rtk.{unseen}"
