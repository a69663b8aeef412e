"""ZeroClaw's runtime trace, which by default keeps only its last 200 events. Built from the source of 0.8.4.

Events carry no call id: within one step of a turn, results follow in the order of the starts.
ZeroClaw has no rtk integration, so only the command's text or a row of rtk's shows that rtk ran.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from rtk_ledger.records import Call, Fact, Output, Turn
from rtk_ledger.sources.base import Batch, Count, Home, Reading, Source
from rtk_ledger.sources.jsonl import read_lines
from rtk_ledger.text.output import describe_output
from rtk_ledger.text.redact import redact, storable
from rtk_ledger.text.times import parse_time

AGENT = "zeroclaw"

_LIMIT_BYTES = 50_000
_EMPTY, _ERROR = "(no output)", "Error: "
_REFUSED = "Error: Command not allowed by security policy"
_ESCAPE = re.compile(r'\\([nt"\\])')
_CONTROLS = {"n": "\n", "t": "\t"}


class _Origin(Struct, gc=False):
    session_key: str | None = None


class _Line(Struct, gc=False):
    id: str = ""
    timestamp: str = field(default="", name="@timestamp")
    message: str | None = None
    zeroclaw: _Origin | None = None
    attributes: Raw = field(default_factory=Raw)


class _Attributes(Struct, gc=False):
    trace_id: str | None = None
    iteration: int = 0
    model: str | None = None
    tool: str = ""
    arguments: str | None = None
    output: str | None = None
    result: str | None = None  # what the model was told in place of an output
    error_reason: str | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None


class _Event(Struct, gc=False):
    key: str
    time_us: int
    session: str
    attributes: _Attributes


_LINE, _ATTRIBUTES = Decoder(_Line), Decoder(_Attributes)


class _Trace:
    def __init__(self, reading: Reading) -> None:
        self._tokenizer = reading.tokenizer
        self._starts: dict[object, list[_Event]] = defaultdict(list)
        self._results: dict[object, list[_Event]] = defaultdict(list)
        self._facts: list[Fact] = []

    def take(self, line: _Line) -> None:
        if line.message not in ("tool_call_start", "tool_call_result", "llm_response"):
            return
        given = _ATTRIBUTES.decode(line.attributes)
        session = storable((line.zeroclaw and line.zeroclaw.session_key) or given.trace_id or "")
        event = _Event(storable(line.id or line.timestamp), parse_time(line.timestamp), session, given)
        if line.message == "llm_response" and given.input_tokens is not None:
            turn = Turn(AGENT, event.key, session, event.time_us, "", storable(given.model or ""))
            turn.input_tokens, turn.output_tokens = given.input_tokens, given.output_tokens or 0
            self._facts.append(turn)
        elif given.tool != "shell":
            return
        elif line.message == "tool_call_start":
            self._starts[given.trace_id, given.iteration].append(event)
        elif given.arguments is None:
            self._results[given.trace_id, given.iteration].append(event)
        else:
            # A result with arguments of its own belongs to a call that was stopped before its start.
            self._add_call(event, event)

    def finish(self) -> Batch:
        for step, starts in self._starts.items():
            results = self._results[step]
            # Results that outnumber the starts lost theirs when the trace rolled.
            for start, result in zip(starts, results[max(0, len(results) - len(starts)) :], strict=False):
                self._add_call(start, result)
        return Batch(self._facts)

    def _add_call(self, start: _Event, result: _Event) -> None:
        asked = redact(_command(start.attributes.arguments or ""))
        text = result.attributes.output or result.attributes.result or ""
        refused = start is result or text.startswith(_REFUSED)
        self._facts.append(
            Call(
                agent=AGENT,
                key=start.key,
                call_id=start.key,
                session=start.session,
                thread=start.session,
                time_us=start.time_us,
                ended_us=max(start.time_us, result.time_us) + 1000,
                project="",
                directory="",
                asked=asked,
                ran="" if refused else None,
                outcome="denied" if refused else "not_installed",
                output=self._output(text, asked, result.attributes.error_reason is not None),
                failed=refused or result.attributes.error_reason is not None,
            )
        )

    def _output(self, text: str, command: str, failed: bool) -> Output:
        """The trace is written before ZeroClaw cuts the result, so the cut is made again here."""
        wrapper = text if text == _EMPTY else _ERROR if failed and text.startswith(_ERROR) else ""
        data, printed = text.encode(errors="replace"), None
        if len(data) > _LIMIT_BYTES:
            kept = _LIMIT_BYTES * 2 // 3
            head, tail = (
                data[:kept].decode(errors="ignore"),
                data[kept - _LIMIT_BYTES :].decode(errors="ignore"),
            )
            dropped = len(data) - len((head + tail).encode())
            text, printed = f"{head}\n\n[... {dropped} characters truncated ...]\n\n{tail}", len(data)
        shown = text[len(wrapper) :]
        return describe_output(
            text, command, self._tokenizer, shown=shown, wrapper=wrapper, printed_bytes=printed
        )


def _command(arguments: str) -> str:
    try:
        return str(json.loads(arguments)["command"])
    except (ValueError, KeyError, TypeError, RecursionError):
        # ZeroClaw masks secrets in the encoded text, which can break its quoting. Our masking needs its lines.
        encoded = arguments.partition('"command":"')[2].removesuffix('"}')
        return _ESCAPE.sub(lambda escape: _CONTROLS.get(escape[1], escape[1]), encoded)


def zeroclaw_folder(home: Home) -> Path:
    return home.folder("ZEROCLAW_CONFIG_DIR", ".zeroclaw")


def places(home: Home) -> Iterable[Path]:
    moved = None if home.env.get("ZEROCLAW_CONFIG_DIR") else home.env.get("ZEROCLAW_DATA_DIR")
    return [Path(moved or zeroclaw_folder(home) / "data") / "state"]


def find(state: Path) -> Iterable[Path]:
    return state.glob("runtime-trace*.jsonl")


def read(reading: Reading) -> Iterator[Batch]:
    trace = _Trace(reading)
    read_lines(reading, _LINE, trace.take)
    yield trace.finish()


SOURCE = Source(AGENT, "ZeroClaw", 1, places, find, read)
