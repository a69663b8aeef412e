"""Entries that rest on rtk's own records: rows with no log behind them, and saved daily claims."""

from collections.abc import Iterable

from rtk_ledger.accounting.baseline import row_baseline
from rtk_ledger.accounting.booking import book_claim, in_headline, regression_of
from rtk_ledger.accounting.limits import limit_of
from rtk_ledger.accounting.match import row_invocation
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.accounting.slots import Slot
from rtk_ledger.records import (
    BYTES_PER_TOKEN,
    PARSE_FAILURES,
    UNATTRIBUTED,
    Claim,
    Entry,
    Outcome,
    RowMode,
    RtkRow,
)

DAILY_CLAIM = "(daily claim)"
# Below every row's number, so that it is no row's twin.
_CLAIM_SEQ = -(2**31)
_OUTCOMES: dict[RowMode, Outcome] = {
    "filter": "direct",
    "passthrough": "direct",
    "bypass": "bypassed",
    "fallback": "fail_open",
    "failed": "blocked",
}


def row_entry(
    row: RtkRow, host: str, measurements: Measurements, agent: str = "", slot: Slot | None = None
) -> Entry:
    """`slot` is the command as it was typed, where rtk's hook kept that."""
    agent = agent or row.label or UNATTRIBUTED
    wanted = slot.wanted if slot else row_invocation(row.command)
    basis = "piped" if slot and slot.asked.diverted else row_baseline(row, wanted, slot is not None)
    printed = row.output_tokens * BYTES_PER_TOKEN
    raw = row.input_tokens * BYTES_PER_TOKEN if basis == "rtk_baseline" else printed
    measured = measurements.find(row, slot.asked.text if slot else row.command) if measurements else None
    if measured:
        raw, printed, basis = measured.raw_bytes, measured.filtered_bytes, "measurement"
    limit = limit_of(agent)
    before, after = limit.received(raw), limit.received(printed)
    if measured:
        before_tokens = round(measured.raw_tokens * before / max(raw, 1))
        after_tokens = round(measured.filtered_tokens * after / max(printed, 1))
    else:
        before_tokens, after_tokens = before // BYTES_PER_TOKEN, after // BYTES_PER_TOKEN
    entry = Entry(
        row.time_ns // 1000,
        host,
        -1,
        agent,
        row.project,
        row.command,
        wanted.family,
        _OUTCOMES[row.mode],
        "measured" if measured else "reported" if basis in ("rtk_baseline", "unchanged") else "unproven",
        basis,
        before,
        after,
        before_tokens,
        after_tokens,
        before_tokens - after_tokens,
        1,
    )
    book_claim(entry, row, raw - printed, before - after)
    if before_tokens < after_tokens:
        entry.regression = regression_of(entry)
    if row.mode in PARSE_FAILURES:
        entry.cause = "parse_fallback"
    return entry


def tie_entry(row: RtkRow, host: str) -> Entry:
    """The calls that it may belong to are counted already, with their sizes, so it carries only its claim."""
    family = row_invocation(row.command).family
    sizes = 0, 0, 0, 0, 0
    entry = Entry(
        row.time_ns // 1000,
        host,
        -1,
        UNATTRIBUTED,
        row.project,
        row.command,
        family,
        "direct",
        "unproven",
        "tie",
        *sizes,
    )
    book_claim(entry, row, 0, 0)
    return entry


def claim_entry(claim: Claim, host: str, rows: Iterable[RtkRow]) -> Entry | None:
    """Return what a day's claim holds beyond the day's rows, if anything."""
    every, printed = [0, 0], [0, 0]
    for row in rows:
        for held in (every, printed) if in_headline(row) else (every,):
            held[0] += row.mode != "failed"
            held[1] += row.saved_tokens
    # Output from a release that prints every row can stand beside a history read after an upgrade.
    if claim.commands <= printed[0] or [claim.commands, claim.saved_tokens] == every:
        return None
    beyond = claim.saved_tokens - printed[1]
    sizes = 0, 0, 0, 0, 0
    agent = claim.label or UNATTRIBUTED
    entry = Entry(
        claim.time_us,
        host,
        _CLAIM_SEQ,
        agent,
        "",
        "rtk gain",
        DAILY_CLAIM,
        "direct",
        "unproven",
        "daily_claim",
        *sizes,
    )
    entry.calls = claim.commands - printed[0]
    entry.claimed_tokens = entry.headline_tokens = beyond
    entry.baseline = -beyond
    return entry
