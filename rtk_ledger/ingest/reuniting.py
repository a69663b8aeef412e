"""Brings the records of one call under one host. Parted, they would count once under each.

A change of host moves only what is read again, and deleted logs, pruned rows and drained captures are not.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection

from rtk_ledger.accounting.accounts import Account, accounts
from rtk_ledger.accounting.derive import HeldEvidence
from rtk_ledger.accounting.match import row_id
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.ingest.refresh import held_evidence
from rtk_ledger.records import DAY, LONGEST_CALL, RtkRow
from rtk_ledger.store import parted
from rtk_ledger.store.fact_forms import pack
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.parted import Parted


class _Id(NamedTuple):
    kind: str
    key: Any


def reunite(ledger: Ledger) -> None:
    with ledger.peek() as connection:
        waiting = parted.noted(connection)
    while waiting:
        with ledger.write() as connection:
            if waiting := parted.noted(connection):
                strays = _strays(connection, day := waiting[0])
                keys = [each.key for each in strays if each.kind != "row"]
                rows = [each.key for each in strays if each.kind == "row"]
                parted.note(connection, parted.move(connection, day, keys, rows), done=day)


def _strays(connection: Connection, day: Parted) -> set[_Id]:
    """Return the source's records that a call under the target lacks, with those that belong to them."""
    since, until = day.day * DAY - LONGEST_CALL, (day.day + 1) * DAY + LONGEST_CALL

    def held(*hosts: str) -> HeldEvidence:
        return held_evidence(connection, hosts, since, until, Measurements(()))

    source = held(day.source)
    rows = chain.from_iterable(source.rows(since, until + LONGEST_CALL))
    records: Iterable[Account] = chain(source.calls, source.decisions, rows)
    if not (at_home := {each: {each} for each in map(_id, records)}):
        return set()
    for group in _groups(since, until, source):
        for each in group:
            at_home[each] |= group
    strays: set[_Id] = set()
    for group in _groups(since, until, held(day.source, day.target)):
        if kinds := {each.kind for each in group if each not in at_home}:
            # What has such a record at home is another machine's call, of the same moment and words.
            own = (at_home[each] for each in group if each in at_home)
            strays.update(*(ids for ids in own if kinds.isdisjoint(each.kind for each in ids)))
    return strays


def _groups(since_us: int, until_us: int, evidence: HeldEvidence) -> Iterator[set[_Id]]:
    return (set(map(_id, group)) for group in accounts(since_us, until_us, evidence))


def _id(record: Account) -> _Id:
    if isinstance(record, RtkRow):
        return _Id("row", row_id(record))
    packed = pack(record, "")
    return _Id(packed.kind, packed.key)
