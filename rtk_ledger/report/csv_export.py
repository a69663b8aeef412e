"""CSV of entries or of their totals, as a stream of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from rtk_ledger.queries.breakdown import breakdown
from rtk_ledger.queries.entries import stream_entries
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import bridge
from rtk_ledger.queries.totals import Totals
from rtk_ledger.queries.wording import STEPS
from rtk_ledger.records import MINUTE
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.times import to_datetime

_USERS_TEXT = ("host", "agent", "session", "call_id", "project", "command", "family")
_OUR_TEXT = ("outcome", "cause", "evidence")
_SIZES = ("before_bytes", "after_bytes", "before_tokens", "after_tokens", "saved_tokens", "claimed_tokens")
ENTRY_COLUMNS = (
    "time",
    *_USERS_TEXT,
    *_OUR_TEXT,
    *_SIZES,
    "calls",
    "inferred",
    "regression",
    "basis",
    "model",
)
TOTAL_COLUMNS = (
    *("calls", "entries", *_SIZES, "saved_bytes", "saved_share", "regressions", "lost_tokens", "fail_opens"),
    *("observed", "fail_open_rate", "blocked", "unproven", "unmeasured"),
)

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


def export_csv(ledger: Ledger, where: Filter, by: Sequence[str] = (), search: str = "") -> Iterator[str]:
    if by:
        rows = (
            [*map(as_text, key), *totals_row(sums).values()]
            for key, sums in breakdown(ledger, where, by).items()
        )
        yield table_csv([*by, *TOTAL_COLUMNS, *STEPS], rows)
    else:
        yield from _entries(ledger, where, search)


def totals_row(sums: Totals) -> dict[str, Any]:
    return {name: getattr(sums, name) for name in TOTAL_COLUMNS} | {s.step: s.tokens for s in bridge(sums)}


def table_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text cells that hold a user's words must have been through `as_text`."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows([f"{cell:.6f}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    return out.getvalue()


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


@lru_cache(maxsize=50_000)
def _cell(text: str) -> str:
    text = as_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


@lru_cache(maxsize=64)
def _minute(minute: int, zone: ZoneInfo) -> tuple[str, str]:
    moment = to_datetime(minute * MINUTE, zone).isoformat()
    return moment[:17], moment[19:]


def _entries(ledger: Ledger, where: Filter, search: str) -> Iterator[str]:
    """Written by hand and a column at a time: the csv module takes twice as long."""
    yield table_csv(ENTRY_COLUMNS, [])
    line = ",".join(["%s"] * len(ENTRY_COLUMNS)) + "\r\n"
    for batch in stream_entries(ledger, where, ("time_us", *ENTRY_COLUMNS[1:]), search):
        times, *columns = zip(*batch, strict=True)
        stamps = []
        for time_us in times:
            minute, micros = divmod(time_us, MINUTE)
            start, offset = _minute(minute, ledger.zone)
            stamps.append(f"{start}{micros // 1000 / 1000:06.3f}{offset}")
        cells = [
            map(_cell, column) if name in (*_USERS_TEXT, "model") else column
            for name, column in zip(ENTRY_COLUMNS[1:], columns, strict=True)
        ]
        yield "".join(map(line.__mod__, zip(stamps, *cells, strict=True)))
