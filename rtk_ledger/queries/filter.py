"""Which entries a figure is about. Flags and query parameters both become this one value."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, Self, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from rtk_ledger.errors import BadInput, not_one_of
from rtk_ledger.queries.wording import AGENTS
from rtk_ledger.records import Cause, Evidence, Outcome, Regression
from rtk_ledger.text.redact import storable
from rtk_ledger.text.times import FIRST_YEAR, LAST_YEAR

ANY = "any"
CHOICES: dict[str, tuple[str, ...]] = {
    "outcome": get_args(Outcome),
    "evidence": get_args(Evidence),
    "cause": (ANY, *get_args(Cause)[1:]),
    "regression": (ANY, *get_args(Regression)[1:]),
}
DIMENSIONS = ("agent", "host", "project", "family", "outcome", "evidence", "cause", "regression", "model")
# How a link or a flag asks for entries with no project or no model.
NONE = "(none)"
_SHOWN_AGENTS = {shown: name for name, shown in AGENTS.items()}
_DATE = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)")


class Filter(Struct, frozen=True):
    since: date | None = None
    until: date | None = None  # included
    agent: str | None = None
    host: str | None = None
    project: str | None = None
    family: str | None = None
    outcome: str | None = None
    evidence: str | None = None
    cause: str | None = None
    regression: str | None = None
    model: str | None = None

    @classmethod
    def parse(cls, given: Mapping[str, str | None]) -> Self:
        """Other names are ignored, and an empty value is no filter."""
        values: dict[str, Any] = {}
        for name in cls.__struct_fields__:
            if text := given.get(name):
                values[name] = _date(name, text) if name in ("since", "until") else _value(name, text)
        found = cls(**values)
        if found.since and found.until and found.since > found.until:
            raise BadInput(f"since ({found.since}) is after until ({found.until}).")
        return found

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def whole_calls(self) -> Self:
        """Without the filters on what became of a call, under which a rate or a net figure is one-sided."""
        return self.but(outcome=None, evidence=None, cause=None, regression=None)

    def parameters(self) -> dict[str, str]:
        """The inverse of `parse`."""
        return {name: str(value) or NONE for name, value in asdict(self).items() if value is not None}

    def dimensions(self) -> dict[str, str]:
        return {name: value for name in DIMENSIONS if (value := getattr(self, name)) is not None}

    def previous(self, today: date) -> Self | None:
        """The period just before, cut to as many days as this one has had so far. All time has none."""
        if self.since is None or self.since > today:
            return None
        until = self.until or today
        length, elapsed = until - self.since + timedelta(1), min(until, today) - self.since
        return self.but(since=self.since - length, until=self.since - length + elapsed)


def _date(name: str, text: str) -> date:
    try:
        if (match := _DATE.fullmatch(text.strip())) and FIRST_YEAR - 30 <= int(match[1]) <= LAST_YEAR:
            return date(int(match[1]), int(match[3]), int(match[4]))
    except ValueError:
        pass
    raise BadInput(f"{name} must be a date such as 2027-01-31, from 1970 to {LAST_YEAR}, not {text[:40]!r}.")


def _value(name: str, text: str) -> str:
    if name == "agent" and text in _SHOWN_AGENTS:
        return _SHOWN_AGENTS[text]
    if name not in CHOICES:
        return "" if text == NONE else storable(text)
    value = text.strip().lower().replace("-", "_")
    if value not in CHOICES[name]:
        raise not_one_of(name, CHOICES[name], text)
    return value
