"""Gemini CLI's chats. A message is appended again at each change: first as asked, then as it ran."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec.json import Decoder

from rtk_ledger.records import Call, Output, Turn
from rtk_ledger.sources import hooks
from rtk_ledger.sources.base import Batch, Home, Reading, Source
from rtk_ledger.sources.gemini_lines import Line, Part, Tokens, ToolCall
from rtk_ledger.sources.jsonl import read_lines
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.output import describe_output
from rtk_ledger.text.redact import redact, storable
from rtk_ledger.text.times import parse_time
from rtk_ledger.text.tokens import byte_length

AGENT = "gemini"

_TOOL = "run_shell_command"
_NOTICE = "\n\n[System] Tool input parameters were modified by a hook before execution."
_OPENING = re.compile(r"(Output too large\..*\n)?((?:<untrusted_context>\n)?Output: (?:\(empty\))?)")
_CLOSING = re.compile(
    r"(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)*(?:\n</untrusted_context>)?\Z"
)
_OMITTED = re.compile(r"\n\n\.\.\. \[([\d,]{1,14}) characters omitted\] \.\.\.\n\n")
_BLOCKED = "Tool execution blocked"
_LINE, _ARGUMENTS = Decoder(Line), Decoder(dict[str, Any])
_RESULT: Decoder[list[Part] | None] = Decoder(list[Part] | None)


class _Chat:
    def __init__(self, reading: Reading, project: str) -> None:
        self._tokenizer, self._project, self._session = reading.tokenizer, project, ""
        self._asked: dict[str, str] = {}
        self.calls: dict[str, Call] = {}
        self.turns: dict[str, Turn] = {}

    def take(self, line: Line) -> None:
        self._session = self._session or storable(line.session_id)
        if line.type != "gemini":
            return
        time_us, tokens, name = parse_time(line.timestamp), line.tokens or Tokens(), storable(line.id)
        self.turns[name] = turn = Turn(AGENT, name, self._session, time_us, self._project)
        turn.model, turn.output_tokens = storable(line.model or ""), tokens.output + tokens.thoughts
        turn.input_tokens, turn.cache_read_tokens = max(0, tokens.input - tokens.cached), tokens.cached
        for tool in line.tool_calls:
            if tool.name == _TOOL and (key := f"{name}/{storable(tool.id)}") not in self.calls:
                self._tool_call(key, tool, time_us)

    def _tool_call(self, key: str, tool: ToolCall, time_us: int) -> None:
        arguments = _ARGUMENTS.decode(tool.args)
        if not isinstance(command := arguments.get("command"), str):
            return
        ran = redact(command)
        asked = self._asked.setdefault(key, ran)
        parts = (_RESULT.decode(tool.result) if tool.result else None) or []
        if not (responses := [part.function_response.response for part in parts if part.function_response]):
            return
        text, error = responses[0].get("output"), str(responses[0].get("error", ""))
        # An error reaches the model as an object, not as the command's text.
        received = text if isinstance(text, str) else json.dumps(responses[0], ensure_ascii=False)
        directory = posixpath.join(self._project, str(arguments.get("dir_path") or "")).rstrip("/")
        self.calls[key] = call = Call(
            agent=AGENT,
            key=key,
            call_id=storable(tool.id.removeprefix(f"{_TOOL}__")),
            session=self._session,
            thread=self._session,
            time_us=time_us,
            ended_us=max(time_us, parse_time(tool.timestamp)) + 1000,
            project=self._project,
            directory=storable(posixpath.normpath(directory)) if directory.startswith("/") else "",
            asked=asked,
            ran=ran,
            outcome=hooks.ran_outcome("" if received.endswith(_NOTICE) else asked, ran),
            output=self._output(received, asked),
            failed=tool.status != "success" or "\nExit Code: " in received[-300:],
            background=arguments.get("is_background") is True,
        )
        call.spilled = call.output.cut
        if error.startswith(_BLOCKED) and hooks.NAMES_RTK.search(error):
            call.outcome, call.cause, call.ran = "blocked", hooks.failure_cause(error), ""
        elif error:
            call.outcome, call.ran = "denied", ""

    def _output(self, received: str, command: str) -> Output:
        """The hook's notice is neither framing nor output: it is there only because of rtk."""
        text, wrapper, printed = received.removesuffix(_NOTICE), "", None
        if opening := _OPENING.match(text):
            closing = _CLOSING.search(text, max(opening.end(), len(text) - 300))
            assert closing  # every part of the pattern is optional
            wrapper, body = opening[2] + closing[0], text[opening.end() : closing.start()]
            if opening[1] and (omitted := _OMITTED.search(body)):
                printed = byte_length(body) - len(omitted[0]) + int(omitted[1].replace(",", "") or 0)
                # The cut counts the notice too, so here it adds nothing to the size.
                wrapper += received[len(text) :]
            text = (opening[1] or "") + body
        return describe_output(
            received, command, self._tokenizer, shown=text, wrapper=wrapper, printed_bytes=printed
        )


def gemini_folder(home: Home) -> Path:
    return home.folder("GEMINI_CLI_HOME", "") / ".gemini"


def places(home: Home) -> Iterable[Path]:
    return [gemini_folder(home) / "tmp"]


def find(projects: Path) -> Iterable[Path]:
    return projects.glob("*/chats/**/*.jsonl")


def read(reading: Reading) -> Iterator[Batch]:
    root = next((up.parent for up in reading.path.parents if up.name == "chats"), reading.path.parent)
    marker = root / ".project_root"
    chat = _Chat(
        reading, storable(marker.read_text("utf-8-sig", "replace").strip()) if marker.is_file() else ""
    )
    read_lines(reading, _LINE, chat.take)
    calls, settings = list(chat.calls.values()), gemini_folder(reading.home) / "settings.json"
    if calls:
        last = max(turn.time_us for turn in chat.turns.values())
        hooked = hooks.find_hook(settings, "BeforeTool")
        since = hooks.installed_since(settings, reading.path, last) if hooked else None
        hooks.settle(calls, since, excluded_commands(reading.home))
    yield Batch([*calls, *chat.turns.values()])


SOURCE = Source(AGENT, "Gemini CLI", 1, places, find, read)
