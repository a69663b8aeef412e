"""The ingest API's messages and limits. Decoding checks each field's type, choices and range."""

from datetime import date, timedelta
from typing import Annotated

from msgspec import Meta, Struct

from rtk_ledger.errors import LedgerError
from rtk_ledger.records import MAX_NAME_CHARS, MAX_PATH_CHARS, Basis, Cause, Evidence, Outcome, Regression

INGEST_PATH = "/api/v1/ingest"
PLAN_PATH = f"{INGEST_PATH}/plan"

MAX_BODY_BYTES = 8 * 2**20
MAX_INFLATED_BYTES = 16 * 2**20
MAX_BATCH_DAYS = 100
MAX_PARTS = 2000
MAX_TEXT_CHARS = 16_000
_MAX_COUNT = 10**12
_EPOCH = date(1970, 1, 1)

Count = Annotated[int, Meta(ge=0, le=_MAX_COUNT)]
Signed = Annotated[int, Meta(ge=-_MAX_COUNT, le=_MAX_COUNT)]
Flag = Annotated[int, Meta(ge=0, le=1)]
Name = Annotated[str, Meta(max_length=MAX_NAME_CHARS)]
Agent = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_CHARS)]
Place = Annotated[str, Meta(max_length=MAX_PATH_CHARS)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
# JSON Schema's patterns have no \Z, and Python's $ alone lets a last newline through.
Key = Annotated[str, Meta(max_length=100, pattern=r"^[A-Za-z0-9_.:-]*$(?!\n)")]


class Refused(LedgerError):
    """The server stored nothing of a request. `days` are those that it would not replace."""

    def __init__(self, status: int, reason: str, days: list[date] | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.days = days or []


class Message(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelled field is an error, or its figure would be lost without a word."""


class PostedEntry(Message, gc=False):
    """`records.Entry` without its host. The server works out the fields that are None."""

    time_us: int
    agent: Agent
    command: Text
    outcome: Outcome
    evidence: Evidence
    before_bytes: Count
    after_bytes: Count
    before_tokens: Count
    after_tokens: Count
    seq: Signed | None = None
    family: Name | None = None
    basis: Basis | None = None
    saved_tokens: Signed | None = None
    observed: Flag | None = None
    project: Place = ""
    calls: Count = 1
    rtk_rows: Count = 0
    rtk_input: Count = 0
    rtk_output: Count = 0
    claimed_tokens: Signed = 0
    headline_tokens: Signed = 0
    floored: Signed = 0
    agent_limit: Signed = 0
    baseline: Signed = 0
    going_back: Signed = 0
    regression: Regression = ""
    cause: Cause = ""
    inferred: Flag = 0
    session: Place = ""
    call_id: Place = ""
    directory: Place = ""
    ran: Text = ""
    model: Name = ""
    reads: Count = 0
    tokens_estimated: Flag = 0
    rewrite_us: Count = 0
    spilled: Flag = 0
    reopened: Flag = 0
    rtk_version: Name = ""


class PostedUsage(Message, gc=False):
    time_us: int
    agent: Agent
    project: Place = ""
    model: Name = ""
    responses: Count = 0
    input_tokens: Count = 0
    cache_write_tokens: Count = 0
    cache_read_tokens: Count = 0
    output_tokens: Count = 0


class Day(Message):
    """A UTC day, or one part of a day that is too large for a batch."""

    day: date
    entries: list[PostedEntry]
    usage: list[PostedUsage] = []
    digest: Key = ""
    records: Count = 0
    part: Annotated[int, Meta(ge=0, lt=MAX_PARTS)] = 0
    more: bool = False


class Request(Message, kw_only=True):
    encoding: Name
    host: Name = ""  # only checked: the token decides
    sender: Key = ""


class Batch(Request):
    days: Annotated[list[Day], Meta(max_length=MAX_BATCH_DAYS)]
    replace: bool = False


class Offer(Request):
    digests: dict[date, Key]


class Plan(Struct):
    host: str
    wanted: list[date]
    server_only: int  # how many days the server holds that were not offered


class Stored(Struct):
    host: str
    days: int = 0
    entries: int = 0
    forgotten: int = 0  # entries left out because the server has forgotten their project


class Refusal(Struct, omit_defaults=True):
    error: str
    days: list[date] = []


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def day_date(number: int) -> date:
    return _EPOCH + timedelta(number)
