"""Turns a posted day into records that are safe to store, or says what is wrong with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import asdict

from rtk_ledger.accounting.booking import regression_of
from rtk_ledger.fleet.wire import Day, PostedEntry, PostedUsage, Refused, day_number
from rtk_ledger.records import DAY, FAULTS, Basis, Entry, Evidence, Usage
from rtk_ledger.text.family import command_family
from rtk_ledger.text.redact import redact
from rtk_ledger.text.times import FIRST_YEAR, LAST_YEAR

# Every day that we accept could hold this much, and a host's sums would still fit in 64 bits.
_MAX_DAY_WEIGHT = 10**14
_BASES: dict[Evidence, Basis] = {
    "measured": "measurement",
    "derived": "unchanged",
    "estimated": "rtk_baseline",
    "reported": "rtk_baseline",
    "unproven": "other_command",
    "unmeasured": "no_row",
}
_ENTRY_FIELDS = attrgetter(*Entry.__struct_fields__[2:])
_ENTRY_KEY = attrgetter("time_us", "seq")
_USAGE_KEY = attrgetter("time_us", "agent", "project", "model")
_USAGE_COUNTS = attrgetter(*Usage.__struct_fields__[5:])
_ENTRY_TEXT = attrgetter(
    "agent", "project", "family", "session", "call_id", "directory", "model", "rtk_version"
)


class Checked(NamedTuple):
    posted: Day
    number: int
    entries: list[Entry]  # in the order of their identity
    usage: list[Usage]


def check_days(days: list[Day], host: str) -> list[Checked]:
    if len({each.day for each in days}) < len(days):
        raise Refused(400, "A batch holds each day once.")
    if sum(bool(each.part or each.more) for each in days) > 1:
        raise Refused(400, "Only one day at a time can come in parts.")
    # Agents repeat their commands, and masking is the dearest check.
    mask = cache(redact)
    return [_check_day(each, host, mask) for each in days]


def whole_day(day: Checked, parts: Iterable[list[Entry]]) -> Iterator[list[Entry]]:
    """Pass a day's entries on, checking what only the whole of it can show."""
    last, weight = (-1, 0), sum(sum(_USAGE_COUNTS(each)) for each in day.usage)
    for entries in parts:
        for key in map(_ENTRY_KEY, entries):
            if key <= last:
                reason = "appear twice" if key == last else "belong in an earlier part"
                raise Refused(400, f"{day.posted.day}: time_us {key[0]} and seq {key[1]} {reason}.")
            last = key
        weight += sum(map(_weight, entries))
        if weight > _MAX_DAY_WEIGHT:
            raise Refused(400, f"{day.posted.day}: its counts add up to more than {_MAX_DAY_WEIGHT:,}.")
        yield entries


def _check_day(day: Day, host: str, mask: Callable[[str], str]) -> Checked:
    if not FIRST_YEAR <= day.day.year <= LAST_YEAR:
        raise Refused(400, f"{day.day} is outside the years {FIRST_YEAR} to {LAST_YEAR}.")
    if day.more and day.usage:
        raise Refused(400, f"{day.day}: usage belongs in the last part.")
    number = day_number(day.day)
    lists: dict[str, Sequence[PostedEntry | PostedUsage]] = {"entries": day.entries, "usage": day.usage}
    for name, rows in lists.items():
        for place, row in enumerate(rows):
            if fault := _fault(row, number):
                raise Refused(400, f"{day.day}, {name}[{place}]: {fault}.")
    if len(set(map(_USAGE_KEY, day.usage))) < len(day.usage):
        raise Refused(400, f"{day.day}: two usage rows have the same time_us, agent, project and model.")
    entries = [_entry(posted, host, place, mask) for place, posted in enumerate(day.entries)]
    usage = [Usage(host=host, **asdict(posted)) for posted in day.usage]
    return Checked(day, number, sorted(entries, key=_ENTRY_KEY), usage)


def _fault(row: PostedEntry | PostedUsage, day: int) -> str:
    if row.time_us // DAY != day:
        return "time_us, in microseconds since 1970, is not within that UTC day"
    names = _USAGE_KEY(row)[1:] if isinstance(row, PostedUsage) else _ENTRY_TEXT(row)
    if "\0" in "".join(filter(None, names)):
        return "a name holds a NUL character"
    if isinstance(row, PostedUsage):
        return ""
    saved = row.before_tokens - row.after_tokens
    if row.saved_tokens not in (None, saved):
        return "saved_tokens is not before_tokens minus after_tokens"
    if row.regression and saved >= 0:
        return "it is marked as a regression but lost no tokens"
    if row.observed and not row.calls:
        return "observed is 1 but calls is 0"
    return ""


def _entry(posted: PostedEntry, host: str, place: int, mask: Callable[[str], str]) -> Entry:
    entry = Entry(posted.time_us, host, *_ENTRY_FIELDS(posted))
    entry.command, entry.ran = mask(posted.command), mask(posted.ran)
    entry.saved_tokens = posted.before_tokens - posted.after_tokens
    entry.family = command_family(entry.command) if not posted.family else mask(posted.family)
    entry.basis = posted.basis or _BASES[posted.evidence]
    entry.regression = posted.regression or regression_of(entry)
    if posted.seq is None:
        entry.seq = place
    if posted.observed is None:
        entry.observed = int(posted.calls > 0 and posted.outcome != "not_installed")
    if not posted.cause and posted.outcome in FAULTS:
        entry.cause = "unknown"
    return entry


def _weight(entry: Entry) -> int:
    """At least as much as the entry adds to any one total."""
    sizes = (
        entry.before_bytes
        + entry.after_bytes
        + (entry.before_tokens + entry.after_tokens) * (entry.reads + 1)
    )
    claims = abs(entry.claimed_tokens) + abs(entry.headline_tokens)
    steps = abs(entry.floored) + abs(entry.agent_limit) + abs(entry.baseline) + abs(entry.going_back)
    return sizes + claims + steps + entry.calls + entry.rtk_rows + entry.rewrite_us
