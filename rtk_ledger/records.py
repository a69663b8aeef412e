"""The plain records that every layer shares: evidence going in, entries coming out.

Times are UTC microseconds since the epoch. Commands are already masked, and no record holds output text.
The enums are literal strings because database drivers bind those several times faster than Enum members.
"""

from typing import Literal

from msgspec import Struct

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# A row is matched to a call only this soon after the call began, which bounds what new evidence can change.
LONGEST_CALL = HOUR

UNATTRIBUTED = "unattributed"
# rtk's own unit, and ours wherever there is no text to count.
BYTES_PER_TOKEN = 4
# PostgreSQL refuses an index entry over about 2,700 bytes, and a total's key holds a path and several names.
MAX_PATH_CHARS = 400
MAX_NAME_CHARS = 100
TINY_BYTES = 1024
# The steps of the bridge that an entry holds. What they leave over is token counting.
BOOKED_STEPS = ("floored", "agent_limit", "baseline", "going_back")

Outcome = Literal[
    "rewritten", "direct", "bypassed", "passthrough", "denied", "fail_open", "blocked", "not_installed"
]
THROUGH_RTK: tuple[Outcome, ...] = ("rewritten", "direct")
FAULTS: tuple[Outcome, ...] = ("fail_open", "blocked")
Cause = Literal["", "missing", "timeout", "crash", "bad_reply", "plugin_error", "parse_fallback", "unknown"]
Evidence = Literal["measured", "derived", "estimated", "reported", "unproven", "unmeasured"]
Regression = Literal["", "tiny", "agent_limit", "going_back", "grew"]
# How rtk handled a run. `failed` is a parse failure whose fallback did not start.
RowMode = Literal["filter", "passthrough", "bypass", "fallback", "failed"]
PARSE_FAILURES: tuple[RowMode, ...] = ("fallback", "failed")
# The rule that gave an entry its before; queries/wording.py says each in a sentence.
Basis = Literal[
    "measurement",
    "unchanged",
    "same_lines",
    "names_alone",
    "going_back",
    "rtk_baseline",
    "grep_prefixes",
    "log_format",
    "piped",
    "other_command",
    "maybe_head",
    "not_shown",
    "never_ran",
    "tie",
    "daily_claim",
    "no_row",
]


class RtkRow(Struct, gc=False):
    """One run in rtk's history. The first four fields are its identity."""

    time_ns: int
    input_tokens: int
    output_tokens: int
    twin: int  # tells apart rows that agree in the three fields above
    saved_tokens: int
    command: str  # rtk's reconstruction, which is not always what was typed
    verb: str  # rtk's own subcommand: `read` for cat, head and tail
    mode: RowMode
    project: str
    legacy: int  # 1 when read from a 0.x history
    label: str = ""  # the agent to name if no log claims the row


class Decision(Struct, omit_defaults=True, gc=False):
    """What `rtk hook claude` decided for one tool call."""

    key: str
    time_us: int
    session: str
    project: str
    asked: str
    ran: str
    decision: str
    rtk_version: str


class Listing(Struct, frozen=True, gc=False):
    """How rtk's directory listing compares with the names alone."""

    rtk_bytes: int
    saved_bytes: int
    saved_tokens: int


class Output(Struct, omit_defaults=True, gc=False):
    """The sizes of one tool result."""

    bytes: int  # all that the model received
    tokens: int
    shown_bytes: int  # the command's own text within it, before any escaping
    printed_bytes: int  # what the command printed before the agent cut it
    lines: int = 0
    wrapper_bytes: int = 0  # the agent's own framing
    wrapper_tokens: int = 0
    cut: bool = False
    estimated: bool = False  # tokens are bytes/4 because no vocabulary was at hand
    listing: Listing | None = None
    matches: tuple[int, ...] = ()  # the lines found by each search that rtk regrouped; 0 if unknown
    commits: int = 0  # lines in rtk's short log format
    offers: tuple[str, ...] = ()  # keys under which rtk kept hidden output
    no_rtk: bool = False  # the shell says that it found no rtk
    stat_bytes: int = 0  # the table of changed files that rtk 0.x puts above a diff


class Call(Struct, omit_defaults=True, gc=False):
    """One shell tool call of an agent. A script of several commands has them on separate lines."""

    agent: str
    key: str  # unique within the agent: the call id, with the session where ids repeat
    call_id: str
    session: str
    thread: str  # the context that holds the result: the session, or one of its subagents
    time_us: int
    ended_us: int
    project: str
    directory: str  # where the command started, or "" when unknown
    asked: str
    ran: str | None  # None when the log cannot tell; a matching rtk row then shows a rewrite
    outcome: Outcome  # as the source sees it; accounting refines it from the command and rtk's rows
    output: Output
    cause: Cause = ""
    inferred: bool = False
    failed: bool = False
    background: bool = False  # the result was handed over before the command ended
    opaque: bool = False  # a script stood between the command's output and the model
    captured: bool = False  # seen by our own observer, not in the agent's log
    hook_absent: bool = False  # the session shows that no hook was active, whatever the settings say
    copied: bool = False  # read from a fork of the session that made it
    spilled: bool = False  # the agent saved the output to a file and showed a preview
    reopened: bool = False  # and the model later opened that file
    limit_bytes: int = 0  # the agent's output limit, where it is not the default
    rewrite_us: int = 0
    rtk_version: str = ""


class Turn(Struct, omit_defaults=True, gc=False):
    """One model response and its usage, or a compaction of the thread's context."""

    agent: str
    key: str
    thread: str
    time_us: int
    project: str
    model: str = ""
    # `usage` is a total for agents that keep none per response; it reads no context of its own.
    kind: Literal["response", "compaction", "usage"] = "response"
    input_tokens: int = 0  # without cache reads and writes
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    copied: bool = False


class Claim(Struct, gc=False):
    """One UTC day of saved `rtk gain` output, timed at its noon."""

    time_us: int
    commands: int
    input_tokens: int
    output_tokens: int
    saved_tokens: int
    rounded: bool
    label: str = ""


class Measurement(Struct, omit_defaults=True, gc=False):
    """One read-only command or pipeline, run both raw and through rtk."""

    time_us: int
    project: str  # the directory that it ran in
    command: str
    rtk_input: int  # rtk's own counts, which tie the measurement to entries
    rtk_output: int
    claimed_tokens: int
    raw_bytes: int
    raw_tokens: int
    filtered_bytes: int
    filtered_tokens: int
    raw_lines: int = 0
    estimated: bool = False
    rtk_version: str = ""


Fact = Call | Decision | Turn | Claim | Measurement


class Entry(Struct, gc=False):
    """One command in the ledger. The first three fields are its identity."""

    time_us: int
    host: str
    seq: int
    agent: str
    project: str
    command: str
    family: str
    outcome: Outcome
    evidence: Evidence
    basis: Basis
    before_bytes: int
    after_bytes: int
    before_tokens: int
    after_tokens: int
    saved_tokens: int
    calls: int = 0  # each call is counted on one of its entries
    rtk_rows: int = 0
    rtk_input: int = 0
    rtk_output: int = 0
    claimed_tokens: int = 0
    headline_tokens: int = 0  # what it adds to the total that `rtk gain` prints
    floored: int = 0
    agent_limit: int = 0
    baseline: int = 0
    going_back: int = 0
    regression: Regression = ""
    cause: Cause = ""
    inferred: int = 0
    observed: int = 0  # 1 on the entry that counts its call, if a fault there could have been seen
    session: str = ""
    call_id: str = ""
    directory: str = ""  # where it ran, when that is not the project
    ran: str = ""
    model: str = ""
    reads: int = 0  # responses that had this output in their context
    tokens_estimated: int = 0
    rewrite_us: int = 0
    spilled: int = 0
    reopened: int = 0
    rtk_version: str = ""


class Usage(Struct, gc=False):
    """What a model was sent and wrote in a quarter of an hour, which lies within one day in every zone."""

    time_us: int
    host: str
    agent: str
    project: str
    model: str
    responses: int
    input_tokens: int
    cache_write_tokens: int
    cache_read_tokens: int
    output_tokens: int
