"""The parts of OpenCode's JSON columns that we read. Times are in milliseconds."""

from msgspec import Struct, field

from rtk_ledger.sources.base import Count


class Input(Struct, gc=False):
    command: str = ""
    workdir: str | None = None


class Metadata(Struct, gc=False):
    exit: int | None = None


class Times(Struct, gc=False):
    start: int = 0
    end: int = 0
    created: int = 0
    completed: int | None = None


class State(Struct, gc=False):
    status: str = ""
    output: str = ""
    error: str = ""
    input: Input = field(default_factory=Input)
    metadata: Metadata = field(default_factory=Metadata)
    time: Times = field(default_factory=Times)


class Part(Struct, gc=False):
    tool: str = ""
    call_id: str = field(default="", name="callID")
    state: State = field(default_factory=State)


class Cache(Struct, gc=False):
    read: Count = 0
    write: Count = 0


class Tokens(Struct, gc=False):
    input: Count = 0
    output: Count = 0
    reasoning: Count = 0
    cache: Cache = field(default_factory=Cache)


class Message(Struct, gc=False):
    role: str = ""
    model: str = field(default="", name="modelID")
    summary: object = None  # true on the response that a compaction keeps
    time: Times = field(default_factory=Times)
    tokens: Tokens = field(default_factory=Tokens)
