"""Saved `rtk gain` output, as JSON, CSV or text. Only its daily table says anything that we can place."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from rtk_ledger.records import DAY, Claim
from rtk_ledger.sources.base import MAX_COUNT
from rtk_ledger.text.times import day_start, plausible

MAX_BYTES = 16 * 1024 * 1024
NEEDS_DAYS = "On that host, run `rtk gain --all --format json > gain.json` and import that file."

_COLUMNS = ("date", "commands", "input_tokens", "output_tokens", "saved_tokens")
_SPELLINGS = {"cmds": "commands", "input": "input_tokens", "output": "output_tokens", "saved": "saved_tokens"}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]00:00(?::00)?(?:\.0+)?Z?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_ROUNDED = re.compile(r"(-?\d+(?:[.,]\d+)?)([KMB])", re.IGNORECASE)
_WHOLE = re.compile(r"(-?\d+|-?\d{1,3}(?:[,. '\u00a0\u202f]\d{3})+)(?:[.,]0{1,2})?")
_SCALE = {"K": 10**3, "M": 10**6, "B": 10**9}


def parse_gain(data: bytes) -> list[Claim]:
    """Return one claim for each day. Raises ValueError with the cause, and then nothing is imported."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES >> 20} MB, which no `rtk gain` output is")
    text = _COLOUR.sub("", data.decode(json.detect_encoding(data), errors="replace"))
    if "No tracking data yet" in text:
        return []
    # rtk's notices can precede the JSON when standard error was saved too.
    opening = re.search(r"^[ \t]*\{", text, re.MULTILINE)
    days = _json_days(text[opening.end() - 1 :]) if opening else _table_days(text)
    if days is None:
        if opening or re.search(r"token|breakdown|weekly|monthly", text, re.IGNORECASE):
            raise ValueError(
                f"this output has no daily figures, so it cannot be placed in time. {NEEDS_DAYS}"
            )
        what = "is neither an rtk history nor `rtk gain` output" if text.strip() else "is empty"
        raise ValueError(f"it {what}. {NEEDS_DAYS}")
    return [_claim(place, day) for place, day in days]


def _json_days(text: str) -> list[tuple[str, Mapping[str, Any]]] | None:
    try:
        document = _by_column(json.JSONDecoder().raw_decode(text)[0])
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the JSON is damaged: {error}") from error
    if not isinstance(daily := document.get("daily"), list):
        return None
    if not all(isinstance(day, dict) for day in daily):
        raise ValueError("`daily` must be a list of objects")
    return [(f"daily item {number}", _by_column(day)) for number, day in enumerate(daily, 1)]


def _table_days(text: str) -> list[tuple[str, Mapping[str, Any]]] | None:
    days: list[tuple[str, Mapping[str, Any]]] | None = None
    header: list[str] = []
    separator = ""
    for number, line in enumerate(text.splitlines(), 1):
        if found := next(_headers(line), None):
            header, separator = found
            if "date" in header and days is None:
                days = []
        elif days is not None and "date" in header:
            row = dict(zip(header, _cells(line, separator), strict=False))
            day, counted = row.get("date", ""), row.get("commands", "").isdigit()
            # Rules, totals, titles and empty rows have no date, or nothing beside it. Counts alone are a fault.
            if day[:1].isdigit() or (counted and (not day or re.search(r"\d", day))):
                days.append((f"line {number}", row))
    return days


def _headers(line: str) -> Iterator[tuple[list[str], str]]:
    if re.search("commands|cmds", line, re.IGNORECASE):
        for separator in ",;\t| ":
            names = [_column(cell) for cell in _cells(line, separator)]
            if "commands" in names and "saved_tokens" in names:
                yield names, separator


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _column(name: str) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    return _SPELLINGS.get(name, name)


def _by_column(row: Mapping[str, Any]) -> dict[str, Any]:
    return {_column(name): value for name, value in row.items()}


def _claim(place: str, row: Mapping[str, Any]) -> Claim:
    try:
        if missing := [name for name in _COLUMNS if row.get(name) in (None, "")]:
            raise ValueError(f"{missing[0]} is missing")
        day, *cells = (str(row[name]).strip() for name in _COLUMNS)
        commands, tokens_in, tokens_out, saved = map(_number, cells)
        if min(commands, tokens_in, tokens_out) < 0:
            raise ValueError("a count is negative")
        rounded = any(_ROUNDED.fullmatch(cell) for cell in cells)
        return Claim(
            plausible(day_start(_date(day)) + DAY // 2), commands, tokens_in, tokens_out, saved, rounded
        )
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from error


def _date(text: str) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*map(int, match.groups()))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] == "." or first > 12 or first == second:
            return date(year, second, first)
        if second > 12:
            return date(year, first, second)
        raise ValueError(f"the date {text!r} could be day first or month first; write it as YYYY-MM-DD")
    raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD")


def _number(text: str) -> int:
    text = text.replace("−", "-")
    if match := _ROUNDED.fullmatch(text[:30]):
        value = round(float(match[1].replace(",", ".")) * _SCALE[match[2].upper()])
    elif match := _WHOLE.fullmatch(text[:30]):
        value = int(re.sub(r"[^\d-]", "", match[1]))
    else:
        raise ValueError(f"{text[:40]!r} is not a whole number")
    if abs(value) > MAX_COUNT:
        raise ValueError(f"{text[:40]} is too large to be a count")
    return value
