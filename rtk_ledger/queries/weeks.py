"""ISO weeks, which run from Monday to Sunday."""

import re
from datetime import date, timedelta
from typing import Self

from msgspec import Struct

from rtk_ledger.errors import BadInput
from rtk_ledger.queries.breakdown import period_of
from rtk_ledger.text.times import FIRST_YEAR, LAST_YEAR

_WEEK = re.compile(r"(\d{4})[- ]?W(\d\d?)", re.IGNORECASE | re.ASCII)


class Week(Struct, frozen=True):
    monday: date

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day - timedelta(day.weekday()))

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _WEEK.fullmatch(text.strip())
        if not match or not FIRST_YEAR - 1 <= int(match[1]) <= LAST_YEAR + 1:
            raise BadInput(f"week must be an ISO week such as 2026-W53, not {text[:40]!r}.")
        year, number = int(match[1]), int(match[2])
        # 28 December is always in its year's last week.
        if not 1 <= number <= (last := date(year, 12, 28).isocalendar().week):
            raise BadInput(f"{year} has the weeks W01 to W{last}; there is no W{number:02}.")
        return cls(date.fromisocalendar(year, number, 1))

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(6)

    def shifted(self, weeks: int) -> Self:
        return type(self)(self.monday + timedelta(weeks=weeks))

    def __str__(self) -> str:
        return period_of(self.monday, "week")
