"""Derives the entries of every stale hour."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from sqlalchemy import Connection

from rtk_ledger.accounting.context import usage_of
from rtk_ledger.accounting.derive import CONTEXT_AFTER, CONTEXT_BEFORE, Evidence, derive
from rtk_ledger.accounting.measurements import Measurements
from rtk_ledger.records import Call, Turn
from rtk_ledger.store import stale
from rtk_ledger.store.entries import EntryWriter, writing_entries
from rtk_ledger.store.fact_forms import thread_key
from rtk_ledger.store.facts import load_facts, load_threads
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.rows import load_rows

# Told what is being done and the share of it that is finished.
Progress = Callable[[str, float], None]

# Large enough to make commits cheap, small enough that another writer waits for seconds.
_ENTRIES_A_COMMIT = 100_000


def silently(_: str, __: float) -> None:
    return


def refresh(ledger: Ledger, progress: Progress = silently) -> None:
    with ledger.peek() as connection:
        spans = stale.stale_spans(connection)
    done = 0
    while done < len(spans):
        with ledger.write() as connection, writing_entries(connection) as writer:
            measurements = cache(partial(_measurements, connection))
            written = 0
            while done < len(spans) and written < _ENTRIES_A_COMMIT:
                if stale.take(connection, span := spans[done]):
                    written += _replace(connection, writer, span, measurements(span.host))
                done += 1
                progress("Accounting", done / len(spans))


def rebuild(ledger: Ledger, progress: Progress = silently) -> None:
    with ledger.write() as connection:
        stale.mark_everything(connection)
    refresh(ledger, progress)


def _measurements(connection: Connection, host: str) -> Measurements:
    return Measurements(load_facts(connection, "measurement", host))


def _replace(
    connection: Connection, writer: EntryWriter, span: stale.Span, measurements: Measurements
) -> int:
    def turns(calls: Sequence[Call]) -> list[Turn]:
        return load_threads(connection, {thread_key(call) for call in calls if call.thread})

    context = span.host, span.since_us - CONTEXT_BEFORE, span.until_us + CONTEXT_AFTER
    evidence = Evidence(
        calls=load_facts(connection, "call", *context) + load_facts(connection, "capture", *context),
        decisions=load_facts(connection, "decision", *context),
        claims=load_facts(connection, "claim", *span),
        measurements=measurements,
        rows=partial(load_rows, connection, span.host),
        turns=turns,
    )
    usage = usage_of(load_facts(connection, "turn", *span), span.host)
    return writer.replace(*span, derive(*span, evidence), usage)
