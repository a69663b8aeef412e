"""The parts of a Gemini CLI chat line that we read. Everything else is skipped unparsed."""

from typing import Any

from msgspec import Raw, Struct, field

from rtk_ledger.sources.base import Count


class Tokens(Struct, gc=False):
    input: Count = 0  # cache reads included
    output: Count = 0
    cached: Count = 0
    thoughts: Count = 0


class ToolCall(Struct, gc=False):
    id: str = ""
    name: str = ""
    status: str = ""
    timestamp: str = ""
    args: Raw = field(default_factory=Raw)
    result: Raw = field(default_factory=Raw)


class Line(Struct, rename="camel", gc=False):
    session_id: str = ""
    id: str = ""
    type: str = ""
    timestamp: str = ""
    model: str | None = None
    tokens: Tokens | None = None
    tool_calls: list[ToolCall] = []


class Response(Struct, gc=False):
    response: dict[str, Any] = {}


class Part(Struct, rename="camel", gc=False):
    function_response: Response | None = None
