"""The parts of a Claude Code transcript line that we read. Everything else is skipped unparsed."""

from msgspec import Raw, Struct, field

from rtk_ledger.sources.base import Count


class Block(Struct, gc=False):
    type: str = ""
    id: str = ""
    name: str = ""
    input: Raw = field(default_factory=Raw)
    tool_use_id: str = ""
    content: Raw = field(default_factory=Raw)
    is_error: bool | None = None


class Text(Struct, gc=False):
    text: str = ""


class ToolInput(Struct, gc=False):
    command: object = None
    file_path: object = None
    path: object = None
    run_in_background: object = None


class TokenUsage(Struct, gc=False):
    input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    output_tokens: Count | None = None


class Message(Struct, gc=False):
    id: str = ""
    model: str = ""
    content: list[Block] | str | None = None
    usage: TokenUsage | None = None


class Hook(Struct, rename="camel", gc=False):
    type: str = ""
    tool_use_id: str = field(default="", name="toolUseID")
    hook_event: str = ""
    command: str = ""
    stdout: str = ""
    stderr: str = ""
    exit_code: int | None = None
    duration_ms: float = 0
    timed_out: bool = False


class Kind(Struct, gc=False):
    type: str = ""


class ShellResult(Struct, rename="camel", gc=False):
    persisted_output_size: Count | None = None
    background_task_id: str | None = None


class Line(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    timestamp: object = None
    session_id: str | None = None
    agent_id: str | None = None
    cwd: str | None = None
    tool_denial_kind: str | None = None
    # Their shapes differ between kinds of line, so they are decoded once the kind is known.
    message: Raw = field(default_factory=Raw)
    attachment: Raw = field(default_factory=Raw)
    tool_use_result: Raw = field(default_factory=Raw)
