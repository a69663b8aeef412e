"""What `audit` should measure, and the measurements that the ledger holds."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, case, func, select

from rtk_ledger.accounting.measurements import doubt_about
from rtk_ledger.records import THROUGH_RTK, Measurement
from rtk_ledger.store.fact_forms import DECODERS
from rtk_ledger.store.facts import load_facts
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tables import entries, facts, rtk_rows
from rtk_ledger.text.family import step_invocation
from rtk_ledger.text.shell import steps

# Older commands ran on files that have changed since, so rtk's counts would not match.
_RECENT_ENTRIES = 50_000
_RECENT_MEASUREMENTS = 2000
_SIZES = ("raw_bytes", "raw_tokens", "filtered_bytes", "filtered_tokens")
_COUNTS = (*_SIZES, "rtk_input", "rtk_output", "claimed_tokens")
# Entries that no measurement could change.
_BEYOND_MEASURING = ("going_back", "tie", "not_shown")


class Candidate(Struct):
    """One pipeline in one directory."""

    command: str
    directory: str
    doubt: str = ""  # why the command may not be the one that was typed
    runs: int = 0
    unproven: int = 0
    last_us: int = 0


class Compared(Measurement, kw_only=True):
    """A measurement with its differences, before any agent's output limit."""

    saved_bytes: int
    saved_tokens: int


def compared(found: Measurement) -> Compared:
    saved_bytes, saved_tokens = (
        found.raw_bytes - found.filtered_bytes,
        found.raw_tokens - found.filtered_tokens,
    )
    return Compared(**asdict(found), saved_bytes=saved_bytes, saved_tokens=saved_tokens)


def together(found: list[Measurement]) -> Compared:
    """The sums, with no command and no directory."""
    sums: dict[str, Any] = {name: sum(getattr(each, name) for each in found) for name in _COUNTS}
    return compared(Measurement(time_us=0, project="", command="", **sums))


def frequent_commands(ledger: Ledger, host: str) -> list[Candidate]:
    """The unproven first, then the most frequent. Those measured since they last ran come last."""
    found: dict[tuple[str, str, str], Candidate] = {}
    with ledger.peek() as connection:
        measured = {
            (each.command, each.project): each.time_us for each in load_facts(connection, "measurement", host)
        }
        for part in _recent_pipelines(connection, host):
            held = found.setdefault((part.command, part.directory, part.doubt), part)
            if held is not part:
                held.runs, held.unproven = held.runs + part.runs, held.unproven + part.unproven
                held.last_us = max(held.last_us, part.last_us)

    def rank(each: Candidate) -> tuple[bool, int, int, int]:
        done = measured.get((each.command.removeprefix("rtk "), each.directory), 0) > each.last_us
        return done, -each.unproven, -each.runs, -each.last_us

    return sorted(found.values(), key=rank)


def measurements(ledger: Ledger, family: str, limit: int = 20) -> list[Compared]:
    """The latest measurement of each of a family's commands, newest first.

    They are evidence about the command. An entry is `measured` only where rtk's counts match one.
    """
    named = facts.c.body.contains(family.rpartition(" ")[2], autoescape=True)
    query = select(facts.c.body).where(facts.c.kind == "measurement", named).order_by(facts.c.time_us.desc())
    found: dict[tuple[str, str], Measurement] = {}
    with ledger.read() as connection:
        for body in connection.scalars(query.limit(_RECENT_MEASUREMENTS)).all():
            each = DECODERS["measurement"].decode(body)
            if len(found) < limit and family in (
                step_invocation(step).family for step in steps(each.command)
            ):
                found.setdefault((each.command, each.project), each)
    return [compared(each) for each in found.values()]


def _recent_pipelines(connection: Connection, host: str) -> Iterator[Candidate]:
    column = entries.c
    its_row = rtk_rows.c.time_ns.between(column.time_us * 1000, column.time_us * 1000 + 999)
    legacy = select(func.max(rtk_rows.c.legacy)).where(its_row).scalar_subquery()
    recent = (
        select(
            column.command,
            case((column.directory != "", column.directory), else_=column.project).label("directory"),
            column.family,
            # Entries that no log claims count down from -1, and hold rtk's reconstruction of the command.
            case((column.seq < 0, legacy)).label("legacy"),
            case((column.evidence == "unproven", 1), else_=0).label("unproven"),
            column.time_us,
        )
        .where(column.host == host, column.rtk_rows > 0, column.outcome.in_(THROUGH_RTK))
        .where(column.basis.not_in(_BEYOND_MEASURING))
        .order_by(column.time_us.desc())
        .limit(_RECENT_ENTRIES)
        .subquery()
    )
    same = recent.c.command, recent.c.directory, recent.c.family, recent.c.legacy
    query = select(*same, func.count(), func.sum(recent.c.unproven), func.max(recent.c.time_us)).group_by(
        *same
    )
    for command, directory, family, old, runs, unproven, last_us in connection.execute(query):
        doubt = "" if old is None else doubt_about(family, legacy=bool(old))
        # An entry may hold its whole call, `cd` included, while its directory is where rtk ran.
        own = [step.text for step in steps(command) if step_invocation(step).family == family]
        for pipeline in dict.fromkeys(own or [command]):
            yield Candidate(pipeline, directory, doubt, runs, int(unproven), last_us)
