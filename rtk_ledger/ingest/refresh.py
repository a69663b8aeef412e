"""Derives the entries of every stale hour."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection

from rtk_ledger.accounting.context import usage_of
from rtk_ledger.accounting.derive import CONTEXT_AFTER, CONTEXT_BEFORE, HeldEvidence, derive
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.ingest.workers import Workers, spare_cores
from rtk_ledger.records import Call, Turn, Usage
from rtk_ledger.store import stale
from rtk_ledger.store.entries import Prepared, prepare, writing_entries
from rtk_ledger.store.fact_forms import thread_key
from rtk_ledger.store.facts import load_facts, load_threads
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.rows import load_rows

# Told what is being done and the share of it that is finished.
Progress = Callable[[str, float], None]
# A span, and a number for the transaction that will store its entries.
Task = tuple[stale.Span, int]

# Large enough to make commits cheap, small enough that another writer waits for seconds.
_ENTRIES_A_COMMIT = 200_000
# Most imports end sooner, and for them starting workers costs more than it saves.
_ENTRIES_ALONE = 3000


def silently(_: str, __: float) -> None:
    return


def refresh(ledger: Ledger, progress: Progress = silently) -> None:
    with ledger.peek() as connection:
        spans = deque(stale.stale_spans(connection))
    if not (total := len(spans)):
        return

    def commit(workers: Workers[Task, Any], limit: int) -> None:
        def take() -> Iterator[Task]:
            while spans and written < limit:
                if stale.take(connection, span := spans.popleft()):
                    yield span, number

        written, number = 0, len(spans)
        # Evidence is read only while this lock is held, so none can arrive between reading and writing.
        with ledger.write() as connection, writing_entries(connection) as writer:
            for (span, _), batches in workers.map(take(), ahead=2):
                usage = next(batches)
                written += writer.replace_prepared(*span, batches, usage)
                progress("Accounting", 1 - len(spans) / total)

    work = _Deriver(ledger).batches
    commit(Workers(work, 0), min(_ENTRIES_ALONE, _ENTRIES_A_COMMIT))
    with Workers(work, spare_cores() if spans and ledger.release() else 0) as workers:
        while spans:
            commit(workers, _ENTRIES_A_COMMIT)


def rebuild(ledger: Ledger, progress: Progress = silently) -> None:
    with ledger.write() as connection:
        stale.mark_everything(connection)
    refresh(ledger, progress)


class _Deriver:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._measurements = lru_cache(1)(self._load_measurements)

    def batches(self, task: Task) -> Iterator[list[Usage] | Prepared]:
        """Yield the span's usage, then its entries."""
        span, commit = task
        measurements = self._measurements(span.host, commit)
        with self._ledger.peek() as connection:
            yield usage_of(load_facts(connection, "turn", *span), span.host)
            evidence = held_evidence(connection, [span.host], span.since_us, span.until_us, measurements)
            yield from prepare(span.host, derive(*span, evidence))

    def _load_measurements(self, host: str, _commit: int) -> Measurements:
        with self._ledger.peek() as connection:
            return Measurements(load_facts(connection, "measurement", host))


def held_evidence(
    connection: Connection, hosts: Sequence[str], since_us: int, until_us: int, measurements: Measurements
) -> HeldEvidence:
    def load(*kinds: str, before: int = CONTEXT_BEFORE, after: int = CONTEXT_AFTER) -> list[Any]:
        within = since_us - before, until_us + after
        found = [
            each for kind in kinds for host in hosts for each in load_facts(connection, kind, host, *within)
        ]
        return sorted(found, key=attrgetter("time_us"))

    def turns(calls: Sequence[Call]) -> list[Turn]:
        return load_threads(connection, {thread_key(call) for call in calls if call.thread})

    return HeldEvidence(
        calls=load("call", "capture"),
        decisions=load("decision"),
        claims=load("claim", before=0, after=0),
        measurements=measurements,
        rows=partial(load_rows, connection, hosts),
        turns=turns,
    )
