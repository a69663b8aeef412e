"""Derives the entries of one stretch of a host's time from its evidence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rtk_ledger.accounting.call_entries import call_entries
from rtk_ledger.accounting.captures import merge_captures
from rtk_ledger.accounting.captures.timeline import Joined
from rtk_ledger.accounting.context import Threads
from rtk_ledger.accounting.decisions import sites_of
from rtk_ledger.accounting.going_back import charge_going_back
from rtk_ledger.accounting.match import RowId, match, row_id
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.accounting.row_entries import claim_entry, row_entry, tie_entry
from rtk_ledger.accounting.slots import Site
from rtk_ledger.records import DAY, LONGEST_CALL, Call, Claim, Decision, Entry, RtkRow, Turn

# How far outside a stretch the calls reach that can change its entries.
CONTEXT_BEFORE, CONTEXT_AFTER = 2 * LONGEST_CALL, 2 * LONGEST_CALL


class HeldEvidence(NamedTuple):
    calls: list[Call]  # these two with their context, in time order
    decisions: list[Decision]
    claims: list[Claim]
    measurements: Measurements
    rows: Callable[[int, int], Iterable[list[RtkRow]]]  # batches between two times, in order
    turns: Callable[[Sequence[Call]], list[Turn]]  # every turn of these calls' threads


def derive(host: str, since_us: int, until_us: int, evidence: HeldEvidence) -> Iterator[list[Entry]]:
    """Yield batches of entries. Only the rows that a call could claim are ever held together."""
    sites, fates = matched(evidence)
    yield _of_calls(host, since_us, until_us, sites, evidence)
    yield from _of_rows(host, evidence.rows(since_us, until_us), fates, evidence.measurements)
    for claim in evidence.claims:
        midnight = claim.time_us - claim.time_us % DAY
        rows = (row for batch in evidence.rows(midnight, midnight + DAY) for row in batch)
        if entry := claim_entry(claim, host, rows):
            yield [entry]


def matched(evidence: HeldEvidence, joined: Joined | None = None) -> tuple[list[Site], dict[RowId, bool]]:
    sites = sites_of(merge_captures(evidence.calls, joined), evidence.decisions)
    sites.sort(key=lambda site: (site.call.time_us, site.call.agent, site.call.key))
    return sites, match(sites, _claimable(sites, evidence))


def _claimable(sites: list[Site], evidence: HeldEvidence) -> list[RtkRow]:
    windows = sorted((site.since_us, site.until_us) for site in sites if site.slots)
    if not windows:
        return []
    found, at, open_until = [], 0, -1
    for batch in evidence.rows(windows[0][0], max(until for _, until in windows) + 1):
        for row in batch:
            time_us = row.time_ns // 1000
            while at < len(windows) and windows[at][0] <= time_us:
                open_until = max(open_until, windows[at][1])
                at += 1
            if time_us <= open_until:
                found.append(row)
    return found


def _of_calls(
    host: str, since_us: int, until_us: int, sites: list[Site], evidence: HeldEvidence
) -> list[Entry]:
    near = [site for site in sites if since_us - LONGEST_CALL <= site.call.time_us < until_us]
    booked = [(site, call_entries(site, host, evidence.measurements)) for site in near]
    charge_going_back(booked)
    booked = [(site, entries) for site, entries in booked if site.call.time_us >= since_us]
    threads = Threads(evidence.turns([site.call for site, _ in booked]))
    found: list[Entry] = []
    for site, entries in booked:
        model, reads = threads.readers(site.call)
        for entry in entries:
            entry.model, entry.reads = model, reads
            entry.seq = found[-1].seq + 1 if found and found[-1].time_us == entry.time_us else 0
            found.append(entry)
    return found


def _of_rows(
    host: str, batches: Iterable[list[RtkRow]], fates: dict[RowId, bool], measurements: Measurements
) -> Iterator[list[Entry]]:
    time_us = seq = 0
    for batch in batches:
        found = []
        for row in batch:
            claimed = fates.get(row_id(row)) if fates else None
            if not claimed:
                entry = row_entry(row, host, measurements) if claimed is None else tie_entry(row, host)
                # Rows count down from -1 and calls up from 0, so the two never collide.
                entry.seq = seq = seq - 1 if entry.time_us == time_us else -1
                time_us = entry.time_us
                found.append(entry)
        yield found
