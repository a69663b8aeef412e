"""Claude Code's transcripts: one JSON Lines file for each session and each subagent.

A call is its tool-use id and a response its message id, because a fork copies both into a new file.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.json import Decoder

from rtk_ledger.records import Call, Outcome, Output, Turn
from rtk_ledger.sources import claude_hooks
from rtk_ledger.sources.base import Batch, Home, Reading, Source
from rtk_ledger.sources.claude_hooks import Verdict
from rtk_ledger.sources.claude_lines import Block, Hook, Kind, Line, Message, ShellResult, Text, ToolInput
from rtk_ledger.sources.jsonl import read_lines
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.output import describe_output, recall_keys
from rtk_ledger.text.redact import redact
from rtk_ledger.text.rewritable import surely_rewritten
from rtk_ledger.text.times import parse_time

AGENT = "claude-code"

_LINE, _MESSAGE, _KIND, _HOOK = Decoder(Line), Decoder(Message), Decoder(Kind), Decoder(Hook)
_INPUT, _RESULT = Decoder(ToolInput), Decoder(ShellResult)
_CONTENT: Decoder[str | list[Text] | None] = Decoder(str | list[Text] | None)
_EMPTY = "(Bash completed with no output)"
_EXIT_CODE = re.compile(r"Exit code \d+\n?")
_PREVIEW = re.compile(r"<persisted-output>\nOutput too large \((\d{1,9}(?:\.\d+)?) ?([KMG])B\)")
_SHORTENED = re.compile(r"\n\.\.\. \[(\d{1,10}) characters truncated\] \.\.\.\n")
_SAVED_FILE = re.compile(r"tool-results[/\\]+([\w-]+)")
# Clients that predate `toolDenialKind` say it only in the result.
_REFUSALS = ("Permission to use Bash", "The user doesn't want to proceed", "This command requires approval")


class _Asked(Struct):
    command: str
    time_us: int
    background: bool = False
    verdict: Verdict | None = None


class _Transcript:
    def __init__(self, reading: Reading) -> None:
        self._tokenizer = reading.tokenizer
        projects = next(
            (folder for folder in reading.path.parents if folder.name == "projects"), reading.path
        )
        self._settings = claude_hooks.read_settings(projects.parent)
        self._home = reading.home
        self._asked: dict[str, _Asked] = {}
        self._spilled: dict[str, Call] = {}
        self._opened_us = 0
        self._project = self._directory = ""
        self._hook_since: int | None = None
        self.calls: dict[str, Call] = {}
        self.turns: dict[str, Turn] = {}

    def take(self, line: Line) -> None:
        if not isinstance(line.timestamp, str):
            return
        self._opened_us = self._opened_us or parse_time(line.timestamp)
        self._project = self._project or line.cwd or ""
        if line.type == "assistant" and line.message:
            self._response(line, _MESSAGE.decode(line.message), parse_time(line.timestamp))
        elif line.type == "user" and self._asked and line.message:
            for block in _blocks(_MESSAGE.decode(line.message)):
                if block.type == "tool_result" and (asked := self._asked.pop(block.tool_use_id, None)):
                    self._result(line, block, asked, parse_time(line.timestamp))
            self._directory = line.cwd or self._directory
        elif line.type == "attachment" and self._asked and line.attachment:
            if _KIND.decode(line.attachment).type.startswith("hook_"):
                self._hook(_HOOK.decode(line.attachment))
        elif line.subtype == "compact_boundary":
            key = line.uuid or line.timestamp
            self.turns[key] = self._turn(line, key, parse_time(line.timestamp))
            self.turns[key].kind = "compaction"

    def finish(self) -> Batch:
        """A hook that leaves a command alone writes no line, so the session must show there was one."""
        silent = [call for call in self.calls.values() if call.outcome == "not_installed"]
        hook_since = self._hook_since
        early = [call for call in silent if hook_since is None or call.time_us < hook_since]
        excluded = excluded_commands(self._home) if early else []
        absent_until = max(
            (call.time_us for call in early if surely_rewritten(call.asked, excluded)), default=0
        )
        for call in silent:
            call.hook_absent = call.time_us <= absent_until
            if not call.hook_absent and (hook_since or (self._settings.has_hook and not absent_until)):
                call.outcome = "passthrough"
        return Batch([*self.calls.values(), *self.turns.values()])

    def _turn(self, line: Line, key: str, time_us: int) -> Turn:
        # A fork opens with a line of its own, and then repeats lines that are older than that.
        return Turn(AGENT, key, _thread(line), time_us, self._project, copied=time_us < self._opened_us)

    def _response(self, line: Line, message: Message, time_us: int) -> None:
        self._directory = line.cwd or self._directory
        if message.id and message.usage and message.model != "<synthetic>":
            turn = self.turns.get(message.id) or self._turn(line, message.id, time_us)
            self.turns[message.id] = turn
            usage, turn.model = message.usage, message.model
            turn.input_tokens = max(turn.input_tokens, usage.input_tokens or 0)
            turn.cache_write_tokens = max(turn.cache_write_tokens, usage.cache_creation_input_tokens or 0)
            turn.cache_read_tokens = max(turn.cache_read_tokens, usage.cache_read_input_tokens or 0)
            turn.output_tokens = max(turn.output_tokens, usage.output_tokens or 0)
        for block in _blocks(message):
            if block.type == "tool_use" and block.name in ("Bash", "Read", "Grep") and block.input:
                self._tool_use(block, _INPUT.decode(block.input), time_us)

    def _tool_use(self, block: Block, arguments: ToolInput, time_us: int) -> None:
        target = arguments.command or arguments.file_path or arguments.path
        if not isinstance(target, str) or block.id in self.calls:
            return
        for name in _SAVED_FILE.findall(target) if self._spilled else ():
            if name in self._spilled:
                self._spilled[name].reopened = True
        if block.name == "Bash":
            self._asked[block.id] = _Asked(redact(target), time_us, arguments.run_in_background is True)
        elif recall_keys(target):
            # No shell call, but it reads what rtk hid, and rtk is charged for that.
            self._asked[block.id] = _Asked(redact(f"{block.name} {target}"), time_us)

    def _hook(self, hook: Hook) -> None:
        asked = self._asked.get(hook.tool_use_id)
        if asked and (verdict := claude_hooks.verdict(hook)):
            asked.verdict = asked.verdict if asked.verdict and asked.verdict.rewritten else verdict
            self._hook_since = self._hook_since or asked.time_us

    def _result(self, line: Line, block: Block, asked: _Asked, time_us: int) -> None:
        content = _CONTENT.decode(block.content) if block.content else ""
        text = content if isinstance(content, str) else "".join(part.text for part in content or ())
        is_object = bytes(memoryview(line.tool_use_result)[:1]) == b"{"
        details = _RESULT.decode(line.tool_use_result) if is_object else ShellResult()
        verdict = asked.verdict or Verdict()
        ran = redact(verdict.rewritten) if verdict.rewritten else asked.command
        outcome: Outcome = "passthrough" if asked.verdict else "not_installed"
        cause = claude_hooks.blocking_cause(text) if block.is_error else ""
        if cause:
            outcome, ran = "blocked", ""
            self._hook_since = self._hook_since or asked.time_us
        elif line.tool_denial_kind or (block.is_error and text.startswith(_REFUSALS)):
            outcome, ran = "denied", ""
        elif verdict.cause:
            outcome, cause = "fail_open", verdict.cause
        elif ran != asked.command:
            outcome = "rewritten"
        self.calls[block.tool_use_id] = call = Call(
            agent=AGENT,
            key=block.tool_use_id,
            call_id=block.tool_use_id,
            session=line.session_id or "",
            thread=_thread(line),
            time_us=asked.time_us,
            ended_us=time_us,
            project=self._project,
            directory=self._directory,
            asked=asked.command,
            ran=ran,
            outcome=outcome,
            cause=cause,
            output=self._output(text, asked.command, details),
            failed=bool(block.is_error),
            background=asked.background or bool(details.background_task_id),
            copied=asked.time_us < self._opened_us,
            limit_bytes=self._settings.limit_bytes,
            rewrite_us=verdict.micros,
        )
        if _PREVIEW.match(text) and (saved := _SAVED_FILE.search(text, 0, 2000)):
            call.spilled = True
            self._spilled[saved[1]] = call

    def _output(self, text: str, command: str, details: ShellResult) -> Output:
        wrapper, printed = "", None
        if preview := _PREVIEW.match(text):
            stated = float(preview[1]) * 1024 ** ("KMG".index(preview[2]) + 1)
            printed = details.persisted_output_size or round(stated)
        elif text == _EMPTY:
            wrapper = text
        elif exit_code := _EXIT_CODE.match(text):
            wrapper = exit_code[0]
            if shortened := _SHORTENED.search(text):
                printed = len(text) + int(shortened[1])
        shown = text[len(wrapper) :]
        return describe_output(
            text, command, self._tokenizer, shown=shown, wrapper=wrapper, printed_bytes=printed
        )


def _blocks(message: Message) -> list[Block]:
    return message.content if isinstance(message.content, list) else []


def _thread(line: Line) -> str:
    return f"{line.session_id}/{line.agent_id}" if line.agent_id else line.session_id or ""


def places(home: Home) -> Iterable[Path]:
    return [home.folder("CLAUDE_CONFIG_DIR", ".claude") / "projects"]


def find(projects: Path) -> Iterable[Path]:
    closed: list[OSError] = []
    for folder, _, names in os.walk(projects, onerror=closed.append):
        yield from map(Path(folder).joinpath, (name for name in names if name.endswith(".jsonl")))
    # Reading a folder that may not be listed names the cause, where a search would say nothing.
    yield from (Path(error.filename) for error in closed if isinstance(error, PermissionError))


def read(reading: Reading) -> Iterator[Batch]:
    transcript = _Transcript(reading)
    read_lines(reading, _LINE, transcript.take)
    yield transcript.finish()


SOURCE = Source(AGENT, "Claude Code", 1, places, find, read)
