"""OpenCode's opencode.db. It also holds credentials; only sessions, messages, parts and events are read.

A call is its id and starting time, which a fork copies while it renames everything else.
"""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.json import Decoder

from rtk_ledger.records import Call, Output, Turn
from rtk_ledger.sources import hooks
from rtk_ledger.sources.base import Batch, Home, Reading, Source
from rtk_ledger.sources.damage import Damage
from rtk_ledger.sources.foreign_db import ForeignDatabase, with_wal
from rtk_ledger.sources.opencode_rows import Message, Part, State
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.output import describe_output
from rtk_ledger.text.redact import redact, storable
from rtk_ledger.text.times import plausible
from rtk_ledger.text.tokens import byte_length

AGENT = "opencode"

_PART, _MESSAGE = Decoder(Part), Decoder(Message)
_EMPTY = "(no output)"
_TRUNCATED = re.compile(r"\.\.\.output truncated\.\.\.\n\nFull output saved to: .*?([\w-]+)\n\n")
_REFUSED = re.compile(r"rejected permission|specified a rule which prevents")
_CHANGED_SESSIONS = """
    SELECT id, directory, time_created FROM session
    WHERE id IN (SELECT session_id FROM message WHERE time_updated >= ?) ORDER BY time_created
"""
_SHELL_PARTS = """SELECT id, data FROM part WHERE session_id = ? AND data LIKE '%"tool":%"bash"%'"""
# The part keeps only the rewritten command. The first event that has one came before the plugin.
_ASKED = """
    SELECT json_extract(data, '$.part.id'), json_extract(data, '$.part.state.input.command'), min(seq)
    FROM event WHERE aggregate_id = ? AND type LIKE 'message.part.updated%'
        AND CASE WHEN json_valid(data) THEN json_extract(data, '$.part.state.status') = 'running' END
    GROUP BY 1
"""


class _Session:
    def __init__(self, name: str, directory: str, created_ms: int, reading: Reading) -> None:
        self._name, self._project, self._created_ms = storable(name), storable(directory), created_ms
        self._reading = reading
        self.calls: list[Call] = []
        self.turns: list[Turn] = []

    def add_message(self, message: Message) -> None:
        began, ended, tokens = message.time.created, message.time.completed, message.tokens
        if message.role != "assistant" or not ended:
            return
        turn = Turn(
            AGENT,
            f"{began}/{ended}/{tokens.input}",
            self._name,
            plausible(began * 1000),
            self._project,
            storable(message.model),
            input_tokens=tokens.input,
            cache_write_tokens=tokens.cache.write,
            cache_read_tokens=tokens.cache.read,
            output_tokens=tokens.output + tokens.reasoning,
            copied=began < self._created_ms,
        )
        self.turns.append(turn)
        if message.summary is True:
            key, time_us = f"{turn.key}/compaction", plausible(ended * 1000)
            self.turns.append(
                Turn(AGENT, key, self._name, time_us, self._project, kind="compaction", copied=turn.copied)
            )

    def add_part(self, part: Part, first_command: object) -> None:
        state = part.state
        if part.tool != "bash" or state.status not in ("completed", "error") or not state.input.command:
            return
        ran = redact(state.input.command)
        asked = redact(first_command) if isinstance(first_command, str) else ran
        refused = state.status == "error" and _REFUSED.search(state.error) is not None
        output = self._output(state, asked)
        self.calls.append(
            Call(
                agent=AGENT,
                key=storable(f"{part.call_id}/{state.time.start}"),
                call_id=storable(part.call_id),
                session=self._name,
                thread=self._name,
                time_us=plausible(state.time.start * 1000),
                ended_us=plausible((max(state.time.start, state.time.end) + 1) * 1000),
                project=self._project,
                directory=storable(
                    posixpath.normpath(posixpath.join(self._project, state.input.workdir or ""))
                ),
                asked=asked,
                ran="" if refused else ran,
                outcome="denied" if refused else hooks.ran_outcome(asked, ran),
                output=output,
                failed=state.status == "error" or bool(state.metadata.exit),
                copied=state.time.start < self._created_ms,
                spilled=output.cut,
            )
        )

    def _output(self, state: State, command: str) -> Output:
        text = state.output if state.status == "completed" else state.error
        wrapper, printed = text if text == _EMPTY else "", None
        if truncated := _TRUNCATED.match(text):
            # Only the saved file knows the true size, and OpenCode deletes it after some days.
            saved = self._reading.path.parent / "tool-output" / truncated[1]
            printed = saved.stat().st_size if saved.is_file() else byte_length(text)
        shown = text[len(wrapper) :]
        return describe_output(
            text, command, self._reading.tokenizer, shown=shown, wrapper=wrapper, printed_bytes=printed
        )


def read(reading: Reading) -> Iterator[Batch]:
    with ForeignDatabase(reading.path) as database, Damage(reading, "row") as damage:
        if not all(map(database.columns, ("session", "message", "part"))):
            if not database.is_empty():
                raise ValueError("not an OpenCode database: it has no sessions, messages and parts")
            return
        numbered = "SELECT min(id), max(time_updated) FROM message WHERE typeof(time_updated) = 'integer'"
        [(first, latest)] = database.query(numbered)
        known_first, after = json.loads(reading.cursor or "[null, 0]")
        sessions = database.query(_CHANGED_SESSIONS, (after if known_first == first else 0,))
        since = hooks.installed_since(plugin_path(reading.home), reading.path, (latest or 0) * 1000)
        has_events, excluded = bool(database.columns("event")), excluded_commands(reading.home)
        for number, (name, directory, created_ms) in enumerate(sessions, 1):
            session = _Session(str(name), str(directory), created_ms, reading)
            asked = {row[0]: row[1] for row in database.query(_ASKED, (name,))} if has_events else {}
            for row_id, data in database.query("SELECT id, data FROM message WHERE session_id = ?", (name,)):
                with damage.skipping(row_id):
                    session.add_message(_MESSAGE.decode(data))
            for row_id, data in database.query(_SHELL_PARTS, (name,)):
                with damage.skipping(row_id):
                    session.add_part(_PART.decode(data), asked.get(row_id))
            hooks.settle(session.calls, since, excluded)
            if number == len(sessions):
                reading.cursor = json.dumps([first, latest or 0], default=str)
            yield Batch([*session.calls, *session.turns], done=number / len(sessions))


def plugin_path(home: Home) -> Path:
    return home.folder("XDG_CONFIG_HOME", ".config") / "opencode/plugins/rtk.ts"


def places(home: Home) -> Iterable[Path]:
    return [home.folder("XDG_DATA_HOME", ".local/share") / "opencode"]


def find(folder: Path) -> Iterable[Path]:
    return folder.glob("opencode*.db")


SOURCE = Source(AGENT, "OpenCode", 1, places, find, read, with_wal, streams=True)
