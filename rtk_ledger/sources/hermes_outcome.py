"""Says what became of a Hermes call if no row of rtk's matches it. state.db itself never tells."""

import re
import sqlite3

from rtk_ledger.records import MINUTE, SECOND, Call
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.sources.foreign_db import ForeignDatabase
from rtk_ledger.sources.hermes_plugin import PLUGIN, HermesConfig, PluginLog
from rtk_ledger.sources.hooks import installed_since
from rtk_ledger.sources.rtk_config import excluded_commands, history_paths
from rtk_ledger.text.rewritable import surely_rewritten
from rtk_ledger.text.times import parse_time

_REWRITE_LIMIT = 2 * SECOND
_LOCAL_TIME = re.compile(r"(\d{8})_(\d{6})")
_ZONE_STEP = 15 * MINUTE


class Judge:
    def __init__(self, reading: Reading, last_record_us: int) -> None:
        profile = reading.path.parent
        self.config, self._log = HermesConfig(profile), PluginLog(profile)
        if self.config.fault:
            reading.problems.append(f"fail-opens may be missed: {self.config.path}: {self.config.fault}")
        self._excluded = excluded_commands(reading.home)
        self._oldest_row = _oldest_row(reading.home)
        self._shift = 0
        self._enabled_since = None
        if self.config.enabled:
            own_plugin = profile / "plugins" / PLUGIN / "plugin.yaml"
            dated = own_plugin if own_plugin.exists() else self.config.path
            self._enabled_since = installed_since(dated, reading.path, last_record_us)

    def enter(self, session: str, started_us: int) -> None:
        """A session's id holds its local starting time, which gives the zone of the log."""
        if local := _LOCAL_TIME.search(session):
            try:
                gap = parse_time(f"{local[1]}T{local[2]}") - started_us
            except ValueError:
                return
            self._shift = round(gap / _ZONE_STEP) * _ZONE_STEP

    def judge(self, call: Call, turn_began_us: int, session_ended_us: int) -> None:
        """`turn_began_us` is when the call's turn came, which in a batch is after the one before it."""
        since, until = turn_began_us + self._shift, call.ended_us + self._shift
        start = self._log.start_before(since)
        cause = self._log.fault(call.thread, since, until)
        if start == "missing" or start == "plugin_error":
            cause = start
        if cause and not call.asked.startswith("rtk "):
            call.outcome, call.cause, call.ran = "fail_open", cause, call.asked
            return
        configured = self._enabled_since is not None and self._enabled_since <= call.time_us
        # With no history, or once rtk has deleted those days, a missing row says nothing.
        has_rows = self._oldest_row is not None and self._oldest_row <= session_ended_us
        before_rtk = self._oldest_row is not None and not has_rows
        if self.config.backend != "local" or not (start == "registered" or (configured and not before_rtk)):
            return
        call.outcome = "passthrough"
        duration = self._log.duration(call.thread, since, until)
        stalled = until - since - (duration or 0) >= _REWRITE_LIMIT
        # rtk may write no row for a command that fails, and a background one ends at any time.
        leaves_row = not (call.failed or call.background) and surely_rewritten(call.asked, self._excluded)
        if stalled and duration is not None and not call.asked.startswith("rtk "):
            call.outcome, call.cause, call.inferred = "fail_open", "timeout", True
        elif leaves_row and start == "registered" and not has_rows:
            call.outcome, call.inferred = "rewritten", True
        elif leaves_row:
            call.outcome, call.cause, call.inferred = "fail_open", "timeout" if stalled else "unknown", True


def _oldest_row(home: Home) -> int | None:
    times = []
    for path in filter(lambda path: path.is_file(), history_paths(home)):
        try:
            with ForeignDatabase(path) as history:
                rows = history.query("SELECT timestamp FROM commands ORDER BY rowid LIMIT 1")
            times += [parse_time(stamp) for (stamp,) in rows]
        except (OSError, ValueError, TypeError, sqlite3.Error):
            continue  # the source for rtk's history reports it
    return min(times, default=None)
