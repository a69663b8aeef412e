"""Codex's rollouts: one JSON Lines file for each thread.

In direct mode a call is one `exec_command`. In code mode it is a script, and only order and text tie
the commands that ran to it. What the model later polls from a slow command counts towards its call.
"""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.json import Decoder

from rtk_ledger.records import BYTES_PER_TOKEN, SECOND, Call, Cause, Turn
from rtk_ledger.sources import hooks
from rtk_ledger.sources.base import Batch, Home, Reading, Source
from rtk_ledger.sources.codex_call import Exchange
from rtk_ledger.sources.codex_config import DEFAULT_LIMIT_TOKENS, CodexSetup, codex_folder
from rtk_ledger.sources.codex_lines import Arguments, Context, Item, Line, Payload, Text, UsageRecord
from rtk_ledger.sources.codex_script import Script
from rtk_ledger.sources.jsonl import read_lines
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.redact import storable
from rtk_ledger.text.times import parse_time

AGENT = "codex"

_LINE, _PAYLOAD, _CONTEXT, _ITEM = Decoder(Line), Decoder(Payload), Decoder(Context), Decoder(Item)
_STRING, _ARGUMENTS, _USAGE = Decoder(str), Decoder(Arguments), Decoder(UsageRecord)
_OUTPUT: Decoder[str | list[Text]] = Decoder(str | list[Text])
_SHELL_TOOLS = ("exec_command", "write_stdin", "shell", "shell_command")
# Shorter call ids are counters, which repeat between threads. Longer ones survive a fork as they are.
_UNIQUE_ID_CHARS = 20
_RECENT_SCRIPTS = 32


class _Rollout:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._meta = Context()
        self._model = self._directory = self._last_stamp = ""
        self._exchanges: dict[str, Exchange] = {}
        self._unanswered: dict[str, Exchange] = {}
        self._processes: dict[str, Exchange] = {}
        self._scripts: list[Exchange] = []
        self._turns: list[Turn] = []

    def take(self, line: Line) -> None:
        if line.type in ("response_item", "event_msg"):
            self._event(_PAYLOAD.decode(line.payload), line.timestamp)
        elif line.type == "token_usage_record":
            record = _USAGE.decode(line.payload)
            usage, turn = record.usage, self._turn(record.response_id, line.timestamp)
            turn.model, turn.output_tokens = storable(record.model or self._model), usage.output_tokens
            turn.cache_read_tokens = usage.cached_input_tokens
            turn.cache_write_tokens = usage.cache_write_input_tokens
            turn.input_tokens = max(0, usage.input_tokens - turn.cache_read_tokens - turn.cache_write_tokens)
        elif line.type == "compacted":
            self._turn(None, line.timestamp).kind = "compaction"
        elif line.type in ("session_meta", "turn_context"):
            context = _CONTEXT.decode(line.payload)
            self._model, self._directory = context.model or self._model, context.cwd or self._directory
            # A fork repeats its parent's `session_meta` after its own.
            if line.type == "session_meta" and not self._meta.id:
                self._meta = context
        self._last_stamp = line.timestamp or self._last_stamp

    def finish(self) -> Batch:
        path = self._reading.path
        setup = CodexSetup(next((up.parent for up in path.parents if up.name.endswith("sessions")), path))
        answered = {name: each for name, each in self._exchanges.items() if each.answered and each.asked}
        calls = [self._call(name, each, setup) for name, each in answered.items()]
        rtk_missing = any(run.rtk_missing for each in answered.values() for run in each.runs)

        def cause(call: Call) -> Cause:
            if call.ended_us - call.time_us >= setup.hook_seconds * SECOND:
                return "timeout"
            return "missing" if rtk_missing else "unknown"

        if setup.fault and setup.hook:
            self._reading.problems.append(f"fail-opens may be missed: {setup.config_path}: {setup.fault}")
        if calls:
            last = parse_time(self._last_stamp)
            since = hooks.installed_since(setup.hooks_path, path, last) if setup.trusted else None
            told = [call for call in calls if call.ran is not None]
            hooks.settle(told, since, excluded_commands(self._reading.home), cause)
        return Batch([*calls, *self._turns])

    def _turn(self, response_id: str | None, stamp: str) -> Turn:
        thread, project = storable(self._meta.id), storable(self._meta.cwd)
        key = self._key(response_id) if response_id else f"{thread}/{stamp}/{len(self._turns)}"
        turn = Turn(AGENT, key, thread, parse_time(stamp), project, copied=bool(self._meta.forked_from_id))
        self._turns.append(turn)
        return turn

    def _key(self, name: str) -> str:
        return storable(name if len(name) >= _UNIQUE_ID_CHARS else f"{self._meta.id}/{name}")

    def _event(self, payload: Payload, stamp: str) -> None:
        call_id = payload.call_id or ""
        if payload.type == "item_completed" and payload.item:
            if (item := _ITEM.decode(payload.item)).type == "CommandExecution":
                self._ran(item, parse_time(stamp))
        elif payload.type == "custom_tool_call" and payload.name == "exec":
            script = Script(_STRING.decode(payload.input))
            if script.runs_commands:
                exchange = Exchange(script.commands, parse_time(stamp), self._directory, script)
                self._exchanges[call_id] = self._unanswered[call_id] = exchange
                self._scripts.append(exchange)
            elif script.polled in self._processes:
                self._unanswered[call_id] = self._processes[script.polled]
        elif payload.type == "function_call" and payload.name in _SHELL_TOOLS:
            self._direct(call_id, _STRING.decode(payload.arguments), parse_time(stamp))
        elif payload.type.endswith("_call_output") and (answered := self._unanswered.pop(call_id, None)):
            output = _OUTPUT.decode(payload.output)
            parts = [output] if isinstance(output, str) else [part.text for part in output]
            self._processes |= dict.fromkeys(answered.add_result(parts, parse_time(stamp)), answered)

    def _direct(self, call_id: str, text: str, time_us: int) -> None:
        try:
            arguments = _ARGUMENTS.decode(text)
        except ValueError:
            return  # the model's own mistake, for which Codex runs nothing
        if command := arguments.cmd or _shell_text(arguments.command):
            directory = posixpath.join(self._directory, arguments.workdir or "").rstrip("/")
            exchange = Exchange([command], time_us, directory, None)
            exchange.limit_tokens = arguments.max_output_tokens
            self._exchanges[call_id] = self._unanswered[call_id] = exchange
        elif polled := self._processes.get(str(arguments.session_id)):
            self._unanswered[call_id] = polled

    def _ran(self, item: Item, time_us: int) -> None:
        ran = _shell_text(item.command)
        if not (exchange := self._exchanges.get(item.id)):
            recent = [each for each in self._scripts[-_RECENT_SCRIPTS:] if each.waiting or not each.answered]
            exchange = max(recent, key=lambda each: each.fit(ran), default=None)
            if exchange is None or exchange.fit(ran) < (0, True):
                return  # the user's own command
        exchange.add_run(item, ran, time_us)

    def _call(self, call_id: str, exchange: Exchange, setup: CodexSetup) -> Call:
        outcome, cause, ran = exchange.verdict()
        asked = exchange.asked
        directories = {run.directory for run in exchange.runs} or {exchange.directory}
        limit = min(exchange.limit_tokens or DEFAULT_LIMIT_TOKENS, setup.config.tool_output_token_limit)
        return Call(
            agent=AGENT,
            key=self._key(call_id),
            call_id=storable(call_id),
            session=storable(self._meta.session_id or self._meta.id),
            thread=storable(self._meta.id),
            time_us=exchange.time_us,
            ended_us=exchange.ended_us,
            project=storable(self._meta.cwd),
            directory=storable(directories.pop()) if len(directories) == 1 else "",
            asked=asked,
            ran=ran,
            outcome=outcome,
            cause=cause,
            output=exchange.output(asked, self._reading.tokenizer),
            failed=any(run.failed for run in exchange.runs),
            background=exchange.running and not exchange.runs,
            opaque=exchange.opaque,
            copied=bool(self._meta.forked_from_id),
            limit_bytes=0 if limit == DEFAULT_LIMIT_TOKENS else limit * BYTES_PER_TOKEN,
        )


def _shell_text(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    through_shell = len(command) > 2 and command[-2].lower() in ("-lc", "-c", "-command")
    return command[-1] if through_shell else " ".join(command)


def places(home: Home) -> Iterable[Path]:
    return [codex_folder(home) / name for name in ("sessions", "archived_sessions")]


def find(sessions: Path) -> Iterable[Path]:
    return sessions.rglob("rollout-*.jsonl")


def read(reading: Reading) -> Iterator[Batch]:
    rollout = _Rollout(reading)
    read_lines(reading, _LINE, rollout.take)
    yield rollout.finish()


SOURCE = Source(AGENT, "Codex", 1, places, find, read)
