"""Turns the messages of one Hermes session into calls and turns."""

import re
from collections import Counter

import msgspec
from msgspec import Struct

from rtk_ledger.records import SECOND, Call, Fact, Turn
from rtk_ledger.sources import hermes_tools
from rtk_ledger.sources.base import Count, Reading
from rtk_ledger.sources.hermes_outcome import Judge
from rtk_ledger.sources.hermes_tools import Request
from rtk_ledger.text.redact import storable
from rtk_ledger.text.times import plausible

AGENT = "hermes"

_MOVES = re.compile(r"(?<![\w-])(?:cd|pushd|popd)\b")
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY")


class Message(Struct, array_like=True, gc=False):
    id: int
    role: str
    seconds: float
    call_id: str | None
    tool_calls: str | None
    retired: int | None  # a compaction has taken it out of the context
    content: str | None


class Session:
    def __init__(self, name: str, model: str, project: str, reading: Reading, judge: Judge) -> None:
        self._name, self._model, self._project = storable(name), storable(model), storable(project)
        self._tokenizer, self._judge = reading.tokenizer, judge
        self._directory = self._project
        self._pending: dict[str, tuple[Request, int]] = {}
        self._retired: set[str] = set()
        self._uses: Counter[str] = Counter()
        self._latest_us = 0
        self._was_retired = False
        self._calls: list[tuple[Call, int]] = []
        self._turns: dict[str, Turn] = {}

    def take(self, message: Message, new: bool) -> None:
        time_us = plausible(message.seconds * SECOND)
        summary = (message.content or "").startswith(_SUMMARIES) and message.role != "tool"
        if new and (summary or (self._was_retired and not message.retired)):
            self._turn(f"compaction/{self._latest_us}", self._latest_us or time_us).kind = "compaction"
        if message.role == "assistant" and time_us > self._latest_us and not summary:
            asked = list(hermes_tools.requests(message.tool_calls)) if message.tool_calls else []
            # A compaction inserts the rows that it keeps once more.
            fresh = [request for request in asked if request.call_id not in self._retired]
            self._pending = {request.call_id: (request, time_us) for request in fresh}
            if message.retired:
                self._retired.update(self._pending)
            if new and (fresh or not asked):
                self._turn(str(time_us), time_us)
        elif message.role == "tool" and (pending := self._pending.pop(message.call_id or "", None)):
            request = pending[0]
            self._uses[request.call_id] += 1
            if new:
                self._calls.append((self._call(*pending, message.content or "", time_us), self._latest_us))
            if _MOVES.search(request.command):
                self._directory = ""  # the shell keeps its directory, and the log does not say where
        self._latest_us, self._was_retired = max(self._latest_us, time_us), bool(message.retired)

    def add_usage(self, model: str | None, seconds: float, *tokens: int | None) -> None:
        counts = msgspec.convert([count or 0 for count in tokens], tuple[Count, Count, Count, Count])
        name = storable(msgspec.convert(model or "", str))
        turn = self._turn(f"usage/{name}", plausible(seconds * SECOND))
        turn.kind, turn.model = "usage", name
        turn.input_tokens, turn.cache_write_tokens, turn.cache_read_tokens, turn.output_tokens = counts

    def finish(self) -> list[Fact]:
        for call, turn_began_us in self._calls:
            if call.outcome != "denied":
                self._judge.judge(call, turn_began_us, self._latest_us)
        return [*(call for call, _ in self._calls), *self._turns.values()]

    def _turn(self, name: str, time_us: int) -> Turn:
        key = f"{self._name}/{name}"
        return self._turns.setdefault(key, Turn(AGENT, key, self._name, time_us, self._project, self._model))

    def _call(self, request: Request, time_us: int, content: str, ended_us: int) -> Call:
        result = hermes_tools.result(content, request.command, self._tokenizer)
        call_id, uses = storable(request.call_id), self._uses[request.call_id]
        return Call(
            agent=AGENT,
            # Some providers number the calls of each response anew.
            key=f"{self._name}/{call_id}" + (f"#{uses}" if uses > 1 else ""),
            call_id=call_id,
            session=self._name,
            thread=self._name,
            time_us=time_us,
            ended_us=max(time_us, ended_us),
            project=self._project,
            directory=storable(request.workdir) if request.workdir.startswith("/") else self._directory,
            asked=request.command,
            ran="" if result.refused else None,
            outcome="denied" if result.refused else "not_installed",
            output=result.output,
            failed=result.failed,
            background=request.background,
            opaque=request.scripted or request.background,
            spilled=result.spilled,
            limit_bytes=self._judge.config.limit_bytes,
        )
