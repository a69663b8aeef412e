"""The tables. A change here needs a migration; a test compares the two.

Nothing is nullable: drivers bind None slowly, and NULL never equals itself in a key.
"""

from typing import Any

from sqlalchemy import BigInteger, Index, Text, text
from sqlmodel import Field, SQLModel

# SQLite then keeps the rows in key order, so a range of keys is one sequential read.
_CLUSTERED = {"sqlite_with_rowid": False}
FAULTY = "cause <> ''"
LOSING = "regression <> ''"


def _int(key: bool = False) -> Any:
    return Field(sa_type=BigInteger, primary_key=key, sa_column_kwargs={"autoincrement": False})


def _text(key: bool = False) -> Any:
    return Field(sa_type=Text, primary_key=key)


class Meta(SQLModel, table=True):
    """The encoding of all tokens, and the time zone of all daily totals."""

    __tablename__ = "meta"
    name: str = _text(key=True)
    value: str = _text()


class SourceFile(SQLModel, table=True):
    __tablename__ = "source_files"
    host: str = _text(key=True)
    path: str = _text(key=True)
    fingerprint: str = _text()  # empty until the file has been read to its end
    version: int = _int()
    cursor: str = _text()
    label: str = _text()
    estimated: int = _int()  # 1 while its tokens await counting
    elsewhere: int = _int()  # 1 if another host may hold some of its evidence


class StoredRow(SQLModel, table=True):
    """`records.RtkRow` and its host."""

    __tablename__ = "rtk_rows"
    __table_args__ = _CLUSTERED
    time_ns: int = _int(key=True)
    input_tokens: int = _int(key=True)
    output_tokens: int = _int(key=True)
    twin: int = _int(key=True)
    saved_tokens: int = _int()
    command: str = _text()
    verb: str = _text()
    mode: str = _text()
    project: str = _text()
    legacy: int = _int()
    label: str = _text()
    host: str = _text()


class StoredFact(SQLModel, table=True):
    """Any other evidence. Accounting reads it whole, so only what finds it has a column."""

    __tablename__ = "facts"
    __table_args__ = (Index("facts_time", "kind", "host", "time_us"), Index("facts_thread", "thread"))
    key: str = _text(key=True)
    kind: str = _text()
    time_us: int = _int()
    project: str = _text()
    thread: str = _text()
    body: str = _text()
    host: str = _text()


class StaleHour(SQLModel, table=True):
    """An hour whose entries must be derived again. Written with the evidence, so a crash loses none."""

    __tablename__ = "stale_hours"
    __table_args__ = _CLUSTERED
    host: str = _text(key=True)
    hour: int = _int(key=True)


class Parted(SQLModel, table=True):
    """The time of a record under `target` whose call may have other parts under `source`."""

    __tablename__ = "parted"
    __table_args__ = _CLUSTERED
    source: str = _text(key=True)
    target: str = _text(key=True)
    time_us: int = _int(key=True)


class StoredEntry(SQLModel, table=True):
    """`records.Entry`."""

    __tablename__ = "entries"
    __table_args__ = (
        # These two hold the figures that pages sort by, so that sorting reads no entry.
        Index("entries_family", "family", "time_us", "host", "seq", "saved_tokens", "after_tokens"),
        Index("entries_project", "project", "time_us", "host", "seq", "saved_tokens", "after_tokens"),
        Index("entries_saved", "saved_tokens"),
        Index("entries_after", "after_tokens"),
        # The migrations make these partial on PostgreSQL too. Saying so here would load its dialect each time.
        Index("entries_faults", "time_us", sqlite_where=text(FAULTY)),
        Index(
            "entries_losses",
            *("regression", "time_us", "host", "seq", "saved_tokens", "after_tokens", "family", "project"),
            sqlite_where=text(LOSING),
        ),
        _CLUSTERED,
    )
    time_us: int = _int(key=True)
    host: str = _text(key=True)
    seq: int = _int(key=True)
    agent: str = _text()
    project: str = _text()
    command: str = _text()
    family: str = _text()
    outcome: str = _text()
    evidence: str = _text()
    basis: str = _text()
    before_bytes: int = _int()
    after_bytes: int = _int()
    before_tokens: int = _int()
    after_tokens: int = _int()
    saved_tokens: int = _int()
    calls: int = _int()
    rtk_rows: int = _int()
    rtk_input: int = _int()
    rtk_output: int = _int()
    claimed_tokens: int = _int()
    headline_tokens: int = _int()
    floored: int = _int()
    agent_limit: int = _int()
    baseline: int = _int()
    going_back: int = _int()
    regression: str = _text()
    cause: str = _text()
    inferred: int = _int()
    observed: int = _int()
    session: str = _text()
    call_id: str = _text()
    directory: str = _text()
    ran: str = _text()
    model: str = _text()
    reads: int = _int()
    tokens_estimated: int = _int()
    rewrite_us: int = _int()
    spilled: int = _int()
    reopened: int = _int()
    rtk_version: str = _text()


class EntryHour(SQLModel, table=True):
    """What the entries of one host and hour hold; see `store.hours`."""

    __tablename__ = "entry_hours"
    hour: int = _int(key=True)
    host: str = _text(key=True)
    part: int = _int(key=True)
    kinds: str = _text()
    ids: str = _text()
    words: str = _text()


class Total(SQLModel, table=True):
    """Sums of entries, in the cubes of `store.totals`."""

    __tablename__ = "totals"
    __table_args__ = _CLUSTERED
    cube: int = _int(key=True)
    project: str = _text(key=True)
    family: str = _text(key=True)
    day: str = _text(key=True)
    host: str = _text(key=True)
    agent: str = _text(key=True)
    outcome: str = _text(key=True)
    cause: str = _text(key=True)
    evidence: str = _text(key=True)
    regression: str = _text(key=True)
    model: str = _text(key=True)
    entries: int = _int()
    calls: int = _int()
    observed: int = _int()
    rtk_rows: int = _int()
    before_bytes: int = _int()
    after_bytes: int = _int()
    before_tokens: int = _int()
    after_tokens: int = _int()
    claimed_tokens: int = _int()
    headline_tokens: int = _int()
    floored: int = _int()
    agent_limit: int = _int()
    baseline: int = _int()
    going_back: int = _int()
    inferred: int = _int()
    tokens_estimated: int = _int()
    rewrite_us: int = _int()
    timed_rewrites: int = _int()
    spilled: int = _int()
    reopened: int = _int()
    written_tokens: int = _int()
    reread_tokens: int = _int()


class StoredUsage(SQLModel, table=True):
    """`records.Usage`."""

    __tablename__ = "usage"
    __table_args__ = _CLUSTERED
    time_us: int = _int(key=True)
    host: str = _text(key=True)
    agent: str = _text(key=True)
    project: str = _text(key=True)
    model: str = _text(key=True)
    responses: int = _int()
    input_tokens: int = _int()
    cache_write_tokens: int = _int()
    cache_read_tokens: int = _int()
    output_tokens: int = _int()


class UsageTotal(SQLModel, table=True):
    __tablename__ = "usage_totals"
    __table_args__ = _CLUSTERED
    day: str = _text(key=True)
    host: str = _text(key=True)
    agent: str = _text(key=True)
    project: str = _text(key=True)
    model: str = _text(key=True)
    responses: int = _int()
    input_tokens: int = _int()
    cache_write_tokens: int = _int()
    cache_read_tokens: int = _int()
    output_tokens: int = _int()


class Partition(SQLModel, table=True):
    """One host's UTC day, which is what `push` compares and sends."""

    __tablename__ = "partitions"
    host: str = _text(key=True)
    day: int = _int(key=True)  # days since 1970
    digest: str = _text()  # empty until someone needs it
    received: int = _int()  # 1 if it came by `push`, so that we hold no evidence to derive it from


class Receipt(SQLModel, table=True):
    """Where a pushed day came from, which tells a correction from a ledger that has lost data."""

    __tablename__ = "receipts"
    host: str = _text(key=True)
    day: int = _int(key=True)
    sender: str = _text()  # the id of the ledger that sent it
    records: int = _int()  # how much evidence that ledger held for the day


class PendingPart(SQLModel, table=True):
    """Entries of a day that is larger than one batch, kept aside until its last part arrives."""

    __tablename__ = "pending_parts"
    host: str = _text(key=True)
    part: int = _int(key=True)
    version: str = _text()  # the day and its digest
    body: str = _text()


class Forgotten(SQLModel, table=True):
    """A host, or a project with everything under it, that must stay out of the ledger."""

    __tablename__ = "forgotten"
    kind: str = _text(key=True)
    name: str = _text(key=True)


class Token(SQLModel, table=True):
    __tablename__ = "tokens"
    host: str = _text(key=True)
    digest: str = _text()
    created_us: int = _int()
    used_us: int = _int()


metadata = SQLModel.metadata
meta = metadata.tables["meta"]
source_files = metadata.tables["source_files"]
rtk_rows = metadata.tables["rtk_rows"]
facts = metadata.tables["facts"]
stale_hours = metadata.tables["stale_hours"]
parted = metadata.tables["parted"]
entries = metadata.tables["entries"]
entry_hours = metadata.tables["entry_hours"]
totals = metadata.tables["totals"]
usage = metadata.tables["usage"]
usage_totals = metadata.tables["usage_totals"]
partitions = metadata.tables["partitions"]
receipts = metadata.tables["receipts"]
pending_parts = metadata.tables["pending_parts"]
forgotten = metadata.tables["forgotten"]
tokens = metadata.tables["tokens"]
