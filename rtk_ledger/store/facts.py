"""Stores and loads the evidence other than rtk's rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Connection, select, tuple_

from rtk_ledger.records import HOUR, Turn
from rtk_ledger.store import bulk, stale
from rtk_ledger.store.fact_forms import DECODERS, Packed, merge
from rtk_ledger.store.tables import facts, rtk_rows

_CHANGING = [column.name for column in facts.c if not column.primary_key]


def save_facts(
    connection: Connection, host: str, packed: Sequence[Packed], move: bool = False
) -> Counter[str]:
    """Return how many of each kind were new. A fact keeps its first host unless `move` is set."""
    found = bulk.look_up(connection, facts, sorted([fact.key for fact in packed]))
    held = {row[0]: (Packed(*row[:-1]), row[-1]) for row in found}
    new: Counter[str] = Counter()
    changed: dict[str, tuple[Packed, str]] = {}
    touched: list[tuple[Packed, str]] = []
    for fact in packed:
        if (old := changed.get(fact.key) or held.get(fact.key)) is None:
            new[fact.kind] += 1
            kept = fact, host
        else:
            kept = fact if fact.body == old[0].body else merge(old[0], fact, host), host if move else old[1]
            if kept == old:
                continue
            touched.append(old)
        changed[fact.key] = kept
        touched.append(kept)
    rows = [(*astuple(fact), owner) for fact, owner in changed.values()]
    bulk.append(connection, facts, [row for row in rows if row[0] not in held])
    bulk.upsert(connection, facts, [row for row in rows if row[0] in held], _CHANGING)
    stale.mark(connection, _hours_changed(connection, touched))
    return new


def _hours_changed(connection: Connection, touched: list[tuple[Packed, str]]) -> set[tuple[str, int]]:
    hours = {(host, fact.time_us // HOUR) for fact, host in touched if fact.kind == "turn"}
    hours |= stale.around(
        (host, fact.time_us // HOUR) for fact, host in touched if fact.kind not in ("turn", "measurement")
    )
    # Each later response reads the thread's earlier results once more.
    threads = sorted({fact.thread for fact, _ in touched if fact.kind == "turn" and fact.thread})
    for some in bulk.in_lists(threads):
        calls = select(facts.c.host, facts.c.time_us // HOUR).where(facts.c.thread.in_(some))
        hours.update((host, hour) for host, hour in connection.execute(calls.distinct()))
    measured = [DECODERS[fact.kind].decode(fact.body) for fact, _ in touched if fact.kind == "measurement"]
    for counts in bulk.in_lists(sorted({(each.rtk_input, each.rtk_output) for each in measured})):
        same = tuple_(rtk_rows.c.input_tokens, rtk_rows.c.output_tokens).in_(counts)
        rows = select(rtk_rows.c.host, rtk_rows.c.time_ns // (HOUR * 1000)).where(same)
        hours |= stale.around((host, hour) for host, hour in connection.execute(rows.distinct()))
    return hours


def load_facts(
    connection: Connection, kind: str, host: str, since_us: int = 0, until_us: int = 2**62
) -> list[Any]:
    """Return the records of one kind in time order."""
    within = facts.c.time_us >= since_us, facts.c.time_us < until_us
    return _load(connection, kind, facts.c.kind == kind, facts.c.host == host, *within)


def load_threads(connection: Connection, threads: Iterable[str]) -> list[Turn]:
    # The concatenation keeps SQLite from choosing the index that starts with the kind.
    is_turn = facts.c.kind + "" == "turn"
    return [
        turn
        for some in bulk.in_lists(sorted(threads))
        for turn in _load(connection, "turn", facts.c.thread.in_(some), is_turn)
    ]


def _load(connection: Connection, kind: str, *conditions: ColumnElement[bool]) -> list[Any]:
    query = select(facts.c.time_us, facts.c.key, facts.c.body).where(*conditions)
    found = sorted(chain.from_iterable(bulk.batches(connection, query)), key=itemgetter(0, 1))
    decode = DECODERS[kind].decode
    return [decode(body) for _, _, body in found]
