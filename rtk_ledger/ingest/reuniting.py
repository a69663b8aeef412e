"""Brings the records of one call under one host. Parted, they would count once under each.

A change of host moves only what is read again. Deleted logs, pruned rows, drained captures, measurements and
saved claims are not.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from sqlalchemy import Connection

from rtk_ledger.accounting.accounts import Accounts, strays
from rtk_ledger.accounting.match import row_id
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.accounting.row_entries import claim_entry
from rtk_ledger.ingest.refresh import held_evidence
from rtk_ledger.records import DAY, LONGEST_CALL, RtkRow
from rtk_ledger.store import parted
from rtk_ledger.store.fact_forms import pack
from rtk_ledger.store.facts import load_facts, save_facts
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.parted import Parting
from rtk_ledger.store.rows import load_rows


def reunite(ledger: Ledger) -> None:
    with ledger.peek() as connection:
        waiting = parted.partings(connection)
    while waiting:
        # One pair of hosts is settled before the next, so that nothing is handed to and fro.
        waiting.remove(parting := min(waiting))
        with ledger.write() as connection:
            times = parted.take(connection, parting)
            waiting |= _move_strays(connection, parting, times)
            rows = [
                row for row in _rows(connection, parting.target, parting.day) if row.time_ns // 1000 in times
            ]
            if rows:
                _share_measurements(connection, parting, rows)
                _move_claim(connection, parting)


def _move_strays(connection: Connection, parting: Parting, times: set[int]) -> set[Parting]:
    source, target, day = parting
    stretch = day * DAY - LONGEST_CALL, (day + 1) * DAY + LONGEST_CALL

    def accounts(*hosts: str) -> Accounts:
        return Accounts(*stretch, held_evidence(connection, hosts, *stretch, Measurements(())))

    left = accounts(source)
    found = strays(left, accounts(target), accounts(source, target), times) if left.records else []
    facts = [(pack(each, source), sure) for each, sure in found if not isinstance(each, RtkRow)]
    rows = [row_id(each) for each, _ in found if isinstance(each, RtkRow)]
    threads = {fact.thread for fact, sure in facts if sure and fact.thread}
    return parted.move(connection, parting, rows, [fact.key for fact, _ in facts], sorted(threads))


def _share_measurements(connection: Connection, parting: Parting, rows: Sequence[RtkRow]) -> None:
    """They are copied, since rows that stay may rest on them too."""
    held = Measurements(load_facts(connection, "measurement", parting.source))
    save_facts(
        connection, parting.target, [pack(each, parting.target) for row in rows for each in held.alike(row)]
    )


def _move_claim(connection: Connection, parting: Parting) -> None:
    """Saved `rtk gain` output follows the rows that account for it, or it would claim their saving again."""
    source, target, day = parting
    for claim in load_facts(connection, "claim", source, day * DAY, (day + 1) * DAY):
        stays, follows = (claim_entry(claim, host, _rows(connection, host, day)) for host in (source, target))
        if stays and not follows:
            parted.drop(connection, source, pack(claim, source))
            save_facts(connection, target, [pack(claim, target)])


def _rows(connection: Connection, host: str, day: int) -> Iterator[RtkRow]:
    return chain.from_iterable(load_rows(connection, [host], day * DAY, (day + 1) * DAY))
