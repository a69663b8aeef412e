"""Hermes's state.db, one for each profile. It holds what the model asked and received, but no rewrite.

A call is its session and tool-call id. Each is handed over once, because the logs that explain it rotate.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from rtk_ledger.records import SECOND
from rtk_ledger.sources.base import Batch, Home, Reading, Source, itself
from rtk_ledger.sources.damage import Damage
from rtk_ledger.sources.foreign_db import ForeignDatabase, with_wal
from rtk_ledger.sources.hermes_outcome import Judge
from rtk_ledger.sources.hermes_profiles import profiles
from rtk_ledger.sources.hermes_session import AGENT, Message, Session
from rtk_ledger.text.times import plausible

_MESSAGES = """
    SELECT id, role, timestamp, tool_call_id, tool_calls, {retired},
        CASE WHEN role = 'tool' AND id > ? AND coalesce(tool_name, 'terminal')
            IN ('terminal', 'execute_code') THEN content ELSE substr(content, 1, 20) END
    FROM messages WHERE session_id = ? ORDER BY id
"""
# A subagent has no directory of its own.
_CHANGED_SESSIONS = """
    SELECT own.id, coalesce(own.model, ''), coalesce({directory}, ''), own.started_at
    FROM sessions own LEFT JOIN sessions parent ON parent.id = own.parent_session_id
    WHERE own.id IN (SELECT session_id FROM messages WHERE id > ?) ORDER BY own.started_at
"""
_SESSION_USAGE = """
    SELECT model, started_at, input_tokens, cache_write_tokens, cache_read_tokens, output_tokens
    FROM sessions WHERE id = ?
"""
_MODEL_USAGE = """
    SELECT used.model, started_at, sum(used.input_tokens), sum(used.cache_write_tokens),
        sum(used.cache_read_tokens), sum(used.output_tokens)
    FROM session_model_usage used JOIN sessions ON id = session_id WHERE id = ? GROUP BY used.model
"""


def read(reading: Reading) -> Iterator[Batch]:
    with ForeignDatabase(reading.path) as database, Damage(reading, "message") as damage:
        if not (columns := database.columns("messages")) or not database.columns("sessions"):
            if not database.is_empty():
                raise ValueError("not a Hermes database: it has no sessions and messages")
            return
        # Ids start again in a new database, so the cursor holds only while its row still has its time.
        after, stamp = json.loads(reading.cursor or "[0, 0]")
        if database.query("SELECT timestamp FROM messages WHERE id = ?", (after,)) != [(stamp,)]:
            after = 0
        if not (last := database.query("SELECT id, timestamp FROM messages ORDER BY id DESC LIMIT 1")):
            return
        try:
            last_us = plausible(msgspec.convert(last[0][1], float) * SECOND)
        except ValueError:
            last_us = 0  # the message is reported when its turn comes
        judge = Judge(reading, last_us)
        messages = _MESSAGES.format(retired="compacted" if "compacted" in columns else "0")
        directory = "own.cwd, parent.cwd" if "cwd" in database.columns("sessions") else "NULL"
        sessions = database.query(_CHANGED_SESSIONS.format(directory=directory), (after,))
        by_model = bool(database.columns("session_model_usage"))
        for number, (name, model, project, started) in enumerate(sessions, 1):
            session = Session(str(name), str(model), str(project), reading, judge)
            with damage.skipping(name):
                judge.enter(name, plausible(msgspec.convert(started, float) * SECOND))
                usage = database.query(_MODEL_USAGE, (name,)) if by_model else []
                for row in usage or database.query(_SESSION_USAGE, (name,)):
                    session.add_usage(*row)
            for row in database.query(messages, (after, name)):
                with damage.skipping(row[0]):
                    session.take(msgspec.convert(row, Message), new=row[0] > after)
            if number == len(sessions):
                reading.cursor = json.dumps(last[0], default=str)
            yield Batch(session.finish(), done=number / len(sessions))


def places(home: Home) -> Iterable[Path]:
    return [profile / "state.db" for profile in profiles(home)]


SOURCE = Source(AGENT, "Hermes", 1, places, itself, read, with_wal, streams=True)
