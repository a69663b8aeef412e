"""All that the weekly report says."""

from datetime import date, datetime
from itertools import zip_longest

from msgspec import Struct

from rtk_ledger.queries.breakdown import breakdown
from rtk_ledger.queries.comparison import Row, headline, ranking
from rtk_ledger.queries.exclusions import Fix
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.matching_entries import period
from rtk_ledger.queries.money import Money, money
from rtk_ledger.queries.regressions import Family, regressions
from rtk_ledger.queries.summary import Summary, summary_of
from rtk_ledger.queries.surfaces import SurfaceHealth, surface_health, within
from rtk_ledger.queries.totals import SAVINGS, Totals
from rtk_ledger.queries.verdicts import RULES, Verdict, verdicts
from rtk_ledger.queries.weeks import Week
from rtk_ledger.queries.wording import label
from rtk_ledger.settings import Settings
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.numbers import counted
from rtk_ledger.text.times import to_micros

_LISTED = 5
_MOST_ACTIONS = 3
_BY_WEEK = (*SAVINGS, "regressions", "observed", "fail_opens")


class Line(Struct):
    name: str
    entries: int
    claimed_tokens: int
    saved_tokens: int | None  # null when it could not be measured
    saved_share: float | None
    change_tokens: int | None  # from the week before


class AgentVerdict(Line):
    verdict: Verdict
    reason: str


class Report(Struct):
    week: str
    since: date
    until: date
    complete: bool  # if not, the week before is cut to as many days
    summary: Summary
    previous: Summary | None
    change_tokens: int | None
    begins: date | None  # the ledger's first day, if that cuts the week before short
    agents: list[AgentVerdict]
    best: list[Line]
    worst: list[Line]
    new_regressions: list[Family]  # the families whose first regression ever is in this week
    surfaces: list[SurfaceHealth]  # those that needed attention as the week ended
    money: Money
    actions: list[str]
    fix: Fix
    rules: str = RULES


def weekly(ledger: Ledger, settings: Settings, week: Week, where: Filter, now: datetime) -> Report:
    today = now.astimezone(ledger.zone).date()
    where = where.but(since=week.monday, until=week.sunday)
    previous = where.previous(today)
    ended_us = min(to_micros(now), period(ledger, where)[1] - 1)
    with ledger.read():
        whole = headline(ledger, where, previous)
        judged, losses = verdicts(ledger, where), regressions(ledger, where)
        agents = ranking(ledger, where, "agent", previous, "saved", SAVINGS)
        commands = [
            row for row in ranking(ledger, where, "family", previous, "saved", SAVINGS) if not row.now.unknown
        ]
        surfaces = within(surface_health(ledger, settings.surfaces, ended_us), where)
        flagged = [each for each in surfaces if each.flagged]
        return Report(
            week=str(week),
            since=week.monday,
            until=week.sunday,
            complete=week.sunday < today,
            summary=summary_of(ledger, where, whole.now),
            previous=summary_of(ledger, previous, whole.earlier) if previous and whole.earlier else None,
            change_tokens=whole.change("known_saving"),
            begins=whole.begins,
            agents=[AgentVerdict(*_figures(row), *judged[row.name]) for row in agents],
            best=[Line(*_figures(row)) for row in commands[:_LISTED] if row.now.saved_tokens > 0],
            worst=[Line(*_figures(row)) for row in commands[::-1][:_LISTED] if row.now.saved_tokens < 0],
            new_regressions=[each for each in losses.families if each.first_seen >= week.monday],
            surfaces=flagged,
            money=money(ledger, where, settings.prices),
            actions=_actions(whole.now, flagged, losses.fix),
            fix=losses.fix,
        )


def weeks_held(ledger: Ledger, where: Filter) -> list[tuple[Week, Totals]]:
    """Every week that has entries, newest first. The filter's dates do not apply."""
    found = breakdown(ledger, where.but(since=None, until=None), ["week"], _BY_WEEK)
    return [(Week.parse(name), sums) for (name,), sums in reversed(found.items())]


def _figures(row: Row) -> tuple[str, int, int, int | None, float | None, int | None]:
    sums = row.now
    return (
        row.name,
        sums.entries,
        sums.claimed_tokens,
        sums.known_saving,
        sums.saved_share,
        row.change("known_saving"),
    )


def _actions(sums: Totals, flagged: list[SurfaceHealth], fix: Fix) -> list[str]:
    repairs = [
        f"Check {label('agent', each.agent)}{'' if each.host == '*' else f' on {each.host}'} "
        f"with rtk-ledger doctor. {each.sentence}"
        for each in flagged
    ]
    tuning = []
    if fix.families:
        kept = counted(fix.kept_tokens, "token")
        tuning.append(f"Exclude {', '.join(fix.families)} in rtk's config, which would have kept {kept}.")
    if sums.unsettled and sums.rtk_rows:
        unproven = counted(sums.unsettled, "command has", "commands have")
        tuning.append(f"Run rtk-ledger audit: {unproven} no sound baseline.")
    # Taking turns keeps several broken surfaces from crowding out the tuning.
    return [each for pair in zip_longest(repairs, tuning) for each in pair if each][:_MOST_ACTIONS]
