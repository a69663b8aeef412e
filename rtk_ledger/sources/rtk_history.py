"""rtk's history.db, from 0.28 on: its runs, its parse failures and its hook decisions."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rtk_ledger.records import MAX_PATH_CHARS, SECOND, Decision, Fact, RowMode, RtkRow
from rtk_ledger.sources.base import MAX_COUNT, Batch, Reading, Source, itself
from rtk_ledger.sources.foreign_db import ForeignDatabase, with_wal
from rtk_ledger.sources.rtk_config import history_paths
from rtk_ledger.sources.rtk_pages import Pages
from rtk_ledger.text.redact import redact, storable
from rtk_ledger.text.times import parse_time, to_datetime

_REQUIRED = {"timestamp", "original_cmd", "rtk_cmd", "input_tokens", "output_tokens", "saved_tokens"}
_FORM = re.compile(r"(?:rtk)?(:toml|:passthrough| fallback:| proxy\b| bypass\b)? ?([\w.+-]{0,40})")
_MODES: dict[str, RowMode] = {
    ":passthrough": "passthrough",
    " fallback:": "fallback",
    " proxy": "bypass",
    " bypass": "bypass",
}
_FRACTION = re.compile(r"\.(\d+)")
_cached_redact = lru_cache(maxsize=20_000)(redact)
_cached_time = lru_cache(maxsize=4096)(parse_time)


def read(reading: Reading) -> Iterator[Batch]:
    with ForeignDatabase(reading.path) as database:
        columns = database.columns("commands")
        if not columns and database.is_empty():
            return  # rtk has made the file and not yet its tables
        if missing := _REQUIRED - columns:
            raise ValueError(f"not an rtk history: it has no commands.{min(missing)}")
        pages, legacy = Pages(database, reading), int(not database.columns("hook_decisions"))
        project = "project_path" if "project_path" in columns else "''"
        selected = f"original_cmd, rtk_cmd, input_tokens, output_tokens, saved_tokens, {project}"
        for rows, done in pages.read("commands", selected, _Rows(database, legacy).run):
            yield Batch(rows=rows, done=done)
        if reading.until:
            return  # the other tables go with the last part
        if database.columns("parse_failures"):
            selected = "raw_command, fallback_succeeded"
            for rows, _ in pages.read("parse_failures", selected, _Rows(database, legacy).failure):
                yield Batch(rows=rows)
        if not legacy:
            selected = "session_id, tool_use_id, project_path, raw_cmd, decision, rewritten_cmd, rtk_version"
            for facts, _ in pages.read("hook_decisions", selected, _decision):
                yield Batch(facts=facts)


def split(reading: Reading) -> list[str]:
    with ForeignDatabase(reading.path) as database:
        return list(Pages(database, reading).cursors_ahead("commands"))


class _Rows:
    """Converts one table's rows, which it must be given in order."""

    def __init__(self, database: ForeignDatabase, legacy: int) -> None:
        self._database = database
        self._legacy = legacy
        self._stamp = ""
        self._twins: Counter[tuple[int, int]] = Counter()
        self._previous = (0, 0)

    def run(
        self, _: int, stamp: str, original: str, form: str, tokens_in: int, out: int, saved: int, project: str
    ) -> RtkRow:
        if not (0 <= tokens_in <= MAX_COUNT and 0 <= out <= MAX_COUNT and abs(saved) <= MAX_COUNT):
            raise ValueError("an impossible token count")
        mode, verb = _mode_and_verb(form)
        return RtkRow(
            _nanoseconds(stamp),
            int(tokens_in),
            int(out),
            self._twin(stamp, (tokens_in, out)),
            int(saved),
            _cached_redact(original.strip()) if len(original) < 200 else redact(original.strip()),
            verb,
            mode,
            _project(project),
            self._legacy,
        )

    def failure(self, row_id: int, stamp: str, command: str, fallback_ran: int) -> RtkRow | None:
        """A fallback that ran has just written its own row to `commands`: one event, already counted."""
        if fallback_ran and self._has_run_near(parse_time(stamp), command):
            return None
        form = f"rtk fallback: {redact(command)}"
        row = self.run(row_id, stamp, command, form, 0, 0, 0, "")
        row.mode = "fallback" if fallback_ran else "failed"
        return row

    def _has_run_near(self, micros: int, command: str) -> bool:
        # rtk waits up to five seconds for a busy database between the two writes.
        since, until = (to_datetime(micros + gap * SECOND).isoformat()[:19] for gap in (-6, 2))
        same = "? IN (original_cmd, substr(rtk_cmd, 15))"
        sql = f"SELECT 1 FROM commands WHERE timestamp BETWEEN ? AND ? AND {same} LIMIT 1"
        return bool(self._database.query(sql, (since, until, command)))

    def _twin(self, stamp: str, counts: tuple[int, int]) -> int:
        if stamp != self._stamp:
            self._stamp, self._previous = stamp, counts
            if self._twins:
                self._twins.clear()
            return 0
        self._twins[self._previous] += 1
        self._previous = counts
        return self._twins[counts]


@lru_cache(maxsize=1024)
def _project(path: str | None) -> str:
    """On Windows rtk stores a path in its extended form, which no agent's log uses."""
    return storable((path or "").replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")[:MAX_PATH_CHARS])


def _mode_and_verb(form: str) -> tuple[RowMode, str]:
    match = _FORM.match(form, 0, 60)
    assert match  # every part of the pattern is optional
    return _MODES.get(match[1], "filter"), _cached_redact(match[2])


def _nanoseconds(stamp: str) -> int:
    if len(stamp) == 35 and stamp.endswith("+00:00") and stamp[19] == ".":
        # rtk's usual form. Neighbouring rows share the minute, so it is parsed once.
        return _cached_time(stamp[:16]) * 1000 + int(stamp[17:19] + stamp[20:29])
    fraction = _FRACTION.search(stamp)
    return parse_time(stamp) * 1000 + (int(fraction[1].ljust(9, "0")[6:9]) if fraction else 0)


def _decision(
    _: int,
    stamp: str,
    session: str,
    call_id: str,
    project: str | None,
    asked: str,
    decision: str,
    rewritten: str | None,
    version: str,
) -> Fact:
    return Decision(
        key=storable(call_id or stamp),
        time_us=parse_time(stamp),
        session=storable(session),
        project=_project(project),
        asked=redact(asked),
        ran=redact(rewritten or ""),
        decision=storable(decision),
        rtk_version=storable(version),
    )


SOURCE = Source(
    "rtk",
    "rtk history",
    1,
    history_paths,
    itself,
    read,
    with_wal,
    streams=True,
    counts_tokens=False,
    split=split,
)
