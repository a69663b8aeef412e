"""Writes rtk histories and Claude Code transcripts to order, and imports them in this process."""

import json
import sqlite3
from contextlib import closing

from rtk_ledger.ingest.importer import Importer
from rtk_ledger.ingest.writer import Labels
from rtk_ledger.queries.entries import entry_page
from rtk_ledger.queries.filter import Filter
from rtk_ledger.records import SECOND
from rtk_ledger.sources.base import Home
from rtk_ledger.text.times import parse_time, to_datetime
from tests.support import open_ledger

NOON = parse_time("2027-01-04T12:00:00Z")
PROJECT = "/home/dev/shop"
HISTORY = ".local/share/rtk/history.db"

_TABLES = {
    "commands": "original_cmd, rtk_cmd, input_tokens, output_tokens, saved_tokens, project_path",
    "parse_failures": "raw_command, error_message, fallback_succeeded",
    "hook_decisions": "session_id, tool_use_id, project_path, raw_cmd, decision, rewritten_cmd, rtk_version",
}


def stamp(time_us):
    return to_datetime(time_us).strftime("%Y-%m-%dT%H:%M:%S.%f000+00:00")


class History:
    """`legacy` makes it a 0.x history, with no hook decisions and no negative savings."""

    def __init__(self, home, legacy=False, place=HISTORY):
        self.path, self._legacy = home / place, legacy
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for table, columns in list(_TABLES.items())[: 2 if legacy else 3]:
            self.sql(f"CREATE TABLE IF NOT EXISTS {table} (id INTEGER PRIMARY KEY, timestamp, {columns})")

    def sql(self, statement, *rows):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.executemany(statement, rows) if rows else connection.execute(statement)

    def insert(self, table, *rows):
        marks = ", ".join("?" * len(rows[0]))
        self.sql(f"INSERT INTO {table} (timestamp, {_TABLES[table]}) VALUES ({marks})", *rows)

    def run(self, command="git status", tokens=(100, 20), at=NOON + SECOND, project=PROJECT, form=None):
        saved = tokens[0] - tokens[1]
        saved = max(saved, 0) if self._legacy else saved
        self.insert("commands", (stamp(at), command, form or f"rtk {command}", *tokens, saved, project))

    def runs(self, count, apart=SECOND):
        """Each saves 80 tokens."""
        alike = "git status", "rtk git status", 100, 20, 80, PROJECT
        self.insert("commands", *((stamp(NOON + number * apart), *alike) for number in range(count)))

    def decision(self, call_id, command="git status", decision="allow", at=NOON):
        ran = f"rtk {command}" if decision in ("allow", "ask") else None
        self.insert(
            "hook_decisions", (stamp(at), "session", call_id, PROJECT, command, decision, ran, "1.1.0")
        )


class Transcript:
    def __init__(self, home, session="session", project=PROJECT):
        self.path = home / f".claude/projects/shop/{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._session, self._project = session, project
        self._settings = home / ".claude/settings.json"
        self._calls = 0

    def install_hook(self, **settings):
        hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "rtk hook claude"}]}
        self._settings.write_text(json.dumps({"hooks": {"PreToolUse": [hook]}} | settings))

    def call(self, command="git status", output="x" * 79, ran=None, at=NOON, lasts=2 * SECOND, **arguments):
        """`ran` is the rewrite: by default the command behind `rtk`, and "" for none."""
        call_id = self.ask(command, at, **arguments)
        if ran != "":
            self.rewrite(call_id, ran or f"rtk {command}", at)
        self.answer(call_id, output, at + lasts)
        return call_id

    def ask(self, command, at=NOON, call_id="", **arguments):
        self._calls += 1
        call_id = call_id or f"{self._session}-{self._calls}"
        block = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command} | arguments}
        usage = {"input_tokens": 5, "cache_read_input_tokens": 1000, "output_tokens": 30}
        message = {"id": f"msg-{call_id}", "model": "claude-sonnet-4-5", "content": [block], "usage": usage}
        self.line("assistant", at, message=message)
        return call_id

    def rewrite(self, call_id, ran, at=NOON):
        self.hook(call_id, at, stdout=json.dumps({"hookSpecificOutput": {"updatedInput": {"command": ran}}}))

    def hook(self, call_id, at=NOON, **fields):
        hook = {"type": "hook_success", "toolUseID": call_id, "hookEvent": "PreToolUse"}
        self.line("attachment", at, attachment=hook | {"command": "rtk hook claude"} | fields)

    def answer(self, call_id, output, at=NOON + 2 * SECOND, failed=False):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": failed}
        self.line("user", at, message={"content": [block]})

    def line(self, kind, at, **fields):
        line = {"type": kind, "timestamp": stamp(at), "sessionId": self._session, "cwd": str(self._project)}
        self.append(json.dumps(line | fields).encode() + b"\n")

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)


def importer(ledger, host=None, agent=""):
    return Importer(ledger, Labels(host or "laptop", host is not None, agent))


def import_home(ledger, home, **labels):
    return importer(ledger, **labels).home(Home(home))


def entries(ledger, **where):
    return entry_page(ledger, Filter(**where), sort="oldest", size=10**6).entries


def fresh_entries(home, folder):
    """Return what one import of a home gives in a new ledger, which must meet no problem."""
    folder.mkdir(exist_ok=True)
    with open_ledger(folder / f"{len(list(folder.iterdir()))}/ledger.db") as ledger:
        assert import_home(ledger, home).problems == []
        return entries(ledger)


def pick(found, *names):
    rows = [tuple(getattr(entry, name) for name in names) for entry in found]
    return rows if len(names) > 1 else [value for (value,) in rows]
