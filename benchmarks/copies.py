"""Repeats a real Claude Code session and its rtk history, each copy with ids and times of its own."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.history import HISTORY, opened_history
from benchmarks.workload import DAY, SECOND, per_day
from rtk_ledger.text.times import parse_time

RECORDED = Path(__file__).parents[1] / "tests/recordings/claude-code/rtk-1.1.0/home"
# An id keeps its length, because results that quote one must keep theirs.
_ID_END = re.compile(r"(\b(?:toolu|msg|req)_01\w{16}|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{6})\w{6}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_SESSION_SECONDS = 60


@cache
def _recording() -> tuple[dict[str, str], dict[str, list[Any]]]:
    """Return its transcripts by their paths, and the rows of its history by table."""
    logs = {str(path.relative_to(RECORDED)): path.read_text("utf-8") for path in RECORDED.rglob("*.jsonl")}
    with closing(sqlite3.connect(f"file:{RECORDED / HISTORY}?immutable=1", uri=True)) as history:
        names = "commands", "hook_decisions"
        return logs, {name: history.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def write_copy(home: Path, number: int, start_ns: int) -> None:
    logs, tables = _recording()
    shift = timedelta(seconds=(start_ns - parse_time(tables["commands"][0][1]) * 1000) // SECOND)

    def moved(text: str) -> str:
        text = _ID_END.sub(rf"\g<1>{number:06x}", text)
        return _TIME.sub(lambda time: (datetime.fromisoformat(time[0]) + shift).isoformat(), text)

    for name, text in logs.items():
        path = home / moved(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(moved(text), "utf-8")
    with opened_history(home) as history:
        for name, rows in tables.items():
            for _, *values in rows:
                history.insert(name, *(moved(each) if isinstance(each, str) else each for each in values))


def write_copies(home: Path, count: int) -> None:
    """Copies never overlap in time, since each row would then fit a call in both."""
    random, number = Random(count), 0
    for midnight, sessions in per_day(count, random):
        for slot in sorted(random.sample(range(DAY // SECOND // _SESSION_SECONDS), sessions)):
            write_copy(home, number := number + 1, midnight + slot * _SESSION_SECONDS * SECOND)
    shutil.copy(RECORDED / ".claude/settings.json", home / ".claude")
