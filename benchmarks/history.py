"""Writes rtk histories, in the tables that the real rtk creates."""

import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from benchmarks.processes import environment
from benchmarks.workload import DAY, SECOND, Run, per_day, some_project

HISTORY = ".local/share/rtk/history.db"
_SESSION_RUNS = 25
_FALLBACK_SHARE = 0.002


def stamp(time_ns: int) -> str:
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(time_ns // SECOND))}.{time_ns % SECOND:09}+00:00"


class History:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def run(self, time_ns: int, project: str, run: Run, form: str = "rtk") -> None:
        raw, filtered = -(-run.raw_bytes // 4), -(-run.filtered_bytes // 4)
        program = run.command.partition(" ")[0]
        short = {"cat": "read", "grep": "grep", "rg": "rg"}.get(program) if form == "rtk" else None
        counts = raw, filtered, raw - filtered, 100 * (raw - filtered) / max(raw, 1), time_ns % 200
        self._add("commands", time_ns, run.command, f"{form} {short or run.command}", *counts, project)

    def fallback(self, time_ns: int, project: str, command: str) -> None:
        self.run(time_ns, project, Run(command, 0, 0), "rtk fallback:")
        self._add("parse_failures", time_ns + 3_000_000, command, "error: unexpected argument", 1)

    def decision(self, time_ns: int, session: str, call_id: str, project: str, asked: str, ran: str) -> None:
        verdict = ("defer", None) if ran == asked else ("ask", ran)
        self._add("hook_decisions", time_ns, session, call_id, project, asked, *verdict, "1.1.0")

    def insert(self, table: str, *values: object) -> None:
        self._database.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", values)

    def _add(self, table: str, time_ns: int, *values: object) -> None:
        self.insert(table, stamp(time_ns), *values)


@contextmanager
def opened_history(home: Path) -> Iterator[History]:
    path = home / HISTORY
    if not path.exists():
        home.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["rtk", "gain", "--text"], env=environment(home), stdout=subprocess.DEVNULL, check=True
        )
    database = sqlite3.connect(path)
    database.execute("PRAGMA cache_size = -200000")
    with database:
        yield History(database)
    database.close()


def write_history(home: Path, count: int) -> None:
    """Runs alone, as from agents whose logs are elsewhere. Sessions overlap in time."""
    random = Random(count)
    with opened_history(home) as history:
        for midnight, runs in per_day(count, random):
            day: list[tuple[int, str, Run]] = []
            while len(day) < runs:
                project, start = some_project(random), midnight + int(random.triangular(0, 0.98) * DAY)
                for run in project.runs(random, min(_SESSION_RUNS, runs - len(day))):
                    day.append((start + random.randrange(900 * SECOND), project.path, run))
            for time_ns, path, run in sorted(day):
                if random.random() < _FALLBACK_SHARE:
                    history.fallback(time_ns, path, run.command)
                else:
                    history.run(time_ns, path, run)
