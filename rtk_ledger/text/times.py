"""Converts between the ledger's microseconds and calendar times."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
FIRST_YEAR, LAST_YEAR = 2000, 2199


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def to_datetime(micros: int, zone: tzinfo = UTC) -> datetime:
    return (_EPOCH + timedelta(microseconds=micros)).astimezone(zone)


def day_start(day: date, zone: tzinfo = UTC) -> int:
    return to_micros(datetime.combine(day, time(), zone))


EARLIEST, LATEST = day_start(date(FIRST_YEAR, 1, 1)), day_start(date(LAST_YEAR + 1, 1, 1))


def plausible(micros: float) -> int:
    """Return a time as it is, or raise ValueError if no agent can have run then."""
    if not EARLIEST <= micros < LATEST:
        raise ValueError(f"a time outside the years {FIRST_YEAR} to {LAST_YEAR}")
    return int(micros)


def parse_time(text: str) -> int:
    """Read an ISO 8601 time, which is UTC unless it says otherwise."""
    moment = datetime.fromisoformat(text)
    return plausible(to_micros(moment if moment.tzinfo else moment.replace(tzinfo=UTC)))


def say_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def say_days(since: date | None, until: date | None) -> str:
    if since is None or until is None:
        return f"since {say_day(since)}" if since else f"until {say_day(until)}" if until else "all time"
    if since == until:
        return say_day(since)
    first = say_day(since) if since.year != until.year else f"{since.day} {since:%b}"
    return f"{first} – {say_day(until)}"
