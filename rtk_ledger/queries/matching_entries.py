"""Which entries a filter and a search admit, and the stretches of time that can hold them."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, func, or_, select, text

from rtk_ledger.queries.filter import ANY, CHOICES, Filter
from rtk_ledger.queries.totals import matching
from rtk_ledger.queries.wording import STEPS
from rtk_ledger.records import BOOKED_STEPS, FAULTS, HOUR
from rtk_ledger.store.hours import ID_END, NOTED_STEPS, mark
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import FAULTY, entries, entry_hours
from rtk_ledger.store.totals import ALWAYS
from rtk_ledger.text.redact import storable
from rtk_ledger.text.times import EARLIEST, LATEST, day_start

Stretch = tuple[int, int]  # from the first time, up to the second


def conditions(ledger: Ledger, where: Filter, search: str = "") -> list[ColumnElement[bool]]:
    found = matching(entries, where)
    since_us, until_us = period(ledger, where)
    if where.since:
        found.append(entries.c.time_us >= since_us)
    if where.until:
        found.append(entries.c.time_us < until_us)
    if is_faulty(where):
        # Spelled as the index spells it, or the database would not use that.
        found.append(text(FAULTY))  # type: ignore[arg-type]
    if step := step_named(search):
        found.append(_step(step) != 0)
    elif words := storable(search.strip()):
        pattern = "%" + "".join(f"\\{each}" if each in "%_\\" else each for each in words) + "%"
        command = entries.c.command
        holds = command.like(pattern, "\\") if ledger.is_file else command.ilike(pattern, "\\")
        found.append(or_(holds, entries.c.call_id == words, entries.c.session == words))
    return found


def is_faulty(where: Filter) -> bool:
    return bool(where.cause) or where.outcome in FAULTS


def period(ledger: Ledger, where: Filter) -> Stretch:
    return (
        day_start(where.since, ledger.zone) if where.since else EARLIEST,
        day_start(where.until + timedelta(1), ledger.zone) if where.until else LATEST,
    )


def stretches(
    ledger: Ledger, connection: Connection, where: Filter, search: str, backwards: bool
) -> Iterator[Stretch]:
    """Yield them in order, and short ones first, so that a reader who soon has enough reads few notes."""
    since_us, until_us = period(ledger, where)
    hour, needed = entry_hours.c.hour, _noted(ledger, where, search)
    if not needed:
        yield since_us, until_us
        return
    first, last, count = since_us // HOUR, (until_us - 1) // HOUR, 4
    query = select(hour).where(*needed).distinct().order_by(hour.desc() if backwards else hour)
    while hours := connection.scalars(query.where(hour.between(first, last)).limit(count)).all():
        runs = _runs(sorted(hours))
        for start, end in reversed(runs) if backwards else runs:
            yield max(start * HOUR, since_us), min(end * HOUR, until_us)
        if len(hours) < count:
            return
        first, last = (first, hours[-1] - 1) if backwards else (hours[-1] + 1, last)
        count *= 4


def _noted(ledger: Ledger, where: Filter, search: str) -> list[ColumnElement[bool]]:
    """What the notes of an hour must hold."""
    notes, place_in = entry_hours.c, func.instr if ledger.is_file else func.strpos
    # Faults have an index of their own, which is quicker than the notes.
    asked = {} if is_faulty(where) else where.dimensions()
    marks = [[mark(name, each) for each in _values(name, asked[name])] for name in ALWAYS if name in asked]
    if (step := step_named(search)) in NOTED_STEPS:
        marks.append([mark("step", step)])
    needed = [or_(*(place_in(notes.kinds, each) > 0 for each in either)) for either in marks]
    if not step and (words := storable(search.strip())):
        needed.append(
            or_(place_in(notes.words, words.casefold()) > 0, place_in(notes.ids, ID_END(words)) > 0)
        )
    return needed


def _values(dimension: str, asked: str) -> tuple[str, ...]:
    return CHOICES[dimension][1:] if asked == ANY and dimension in CHOICES else (asked,)


def _runs(hours: list[int]) -> list[tuple[int, int]]:
    """Join neighbouring hours."""
    runs: list[tuple[int, int]] = []
    for hour in hours:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == hour else hour, hour + 1))
    return runs


def step_named(search: str) -> str:
    prefix, _, name = search.strip().partition(":")
    return name if prefix == "step" and name in STEPS else ""


def _step(name: str) -> ColumnElement[int]:
    if name in entries.c:
        return entries.c[name]
    booked = (entries.c[each] for each in BOOKED_STEPS)
    return entries.c.saved_tokens - sum(booked, entries.c.claimed_tokens + 0)
