"""The parts of a Codex rollout line that we read. Everything else is skipped unparsed."""

from msgspec import Raw, Struct, field

from rtk_ledger.sources.base import Count


class Line(Struct, gc=False):
    timestamp: str = ""
    type: str = ""
    payload: Raw = field(default_factory=Raw)


class Context(Struct, gc=False):
    """The payload of `session_meta` and of `turn_context`."""

    id: str = ""
    session_id: str | None = None
    forked_from_id: str | None = None
    cwd: str = ""
    model: str | None = None


class Payload(Struct, gc=False):
    """The payload of `response_item` and of `event_msg`. The shapes of its raw parts depend on `type`."""

    type: str = ""
    name: str | None = None
    call_id: str | None = None
    input: Raw = field(default_factory=Raw)
    arguments: Raw = field(default_factory=Raw)
    output: Raw = field(default_factory=Raw)
    item: Raw = field(default_factory=Raw)


class Arguments(Struct, gc=False):
    cmd: str = ""
    command: str | list[str] = ""  # before `exec_command`, the tools were `shell` and `shell_command`
    workdir: str | None = None
    max_output_tokens: Count | None = None
    session_id: int | str | None = None


class Item(Struct, gc=False):
    type: str = ""
    id: str = ""
    command: list[str] | str = ""
    cwd: str | None = None
    status: str | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None


class Text(Struct, gc=False):
    text: str = ""


class TokenUsage(Struct, gc=False):
    input_tokens: Count = 0  # cache reads and writes included
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0
    output_tokens: Count = 0


class UsageRecord(Struct, gc=False):
    usage: TokenUsage
    response_id: str | None = None
    model: str | None = None
