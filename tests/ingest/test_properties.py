"""However evidence arrives, the ledger ends up the same, and its figures add up."""

import csv
import io
import tempfile
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from rtk_ledger.ingest.refresh import rebuild
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from rtk_ledger.records import DAY, HOUR, MINUTE, SECOND
from rtk_ledger.report.csv_export import export_csv
from rtk_ledger.store import tables
from tests.builders import NOON, History, Transcript, entries, import_home, importer, pick
from tests.support import open_ledger

MIDNIGHT = NOON + DAY // 2
# Few values, close to the ends of hours and days, so that calls overlap, tie and straddle them.
EVENTS = st.lists(
    st.fixed_dictionaries(
        {
            "at": st.builds(
                lambda hours, offset: MIDNIGHT + hours * HOUR + offset,
                st.sampled_from([-12, -3, -2, -1, -1, 0, 0, 0, 1, 2, 3]),
                st.sampled_from([-20 * MINUTE, -2 * SECOND, -SECOND, -1, 0, SECOND, 30 * MINUTE]),
            ),
            "lasts": st.sampled_from([2 * SECOND, 3 * SECOND, 40 * MINUTE, 59 * MINUTE, 2 * HOUR]),
            "command": st.sampled_from(["git status", "git status", "cargo test", "pwd"]),
            "tokens": st.tuples(st.sampled_from([10, 500, 9000]), st.sampled_from([20, 21])),
            "session": st.sampled_from("ab"),
            "traces": st.sets(st.sampled_from(["call", "rewrite", "row", "decision"]), min_size=2),
        }
    ),
    min_size=1,
    max_size=14,
)
GAIN = (
    b"date,commands,input_tokens,output_tokens,saved_tokens\n2027-01-04,6,900,100,800\n2027-01-05,3,90,10,80"
)


def writes(events, home):
    """Return, for each file, the writes that make it, in the order of their times."""
    history, logs = History(home), {name: Transcript(home, name) for name in "ab"}
    logs["a"].install_hook()
    timed = {"history": [], "a": [], "b": []}
    for number, event in enumerate(events):
        at, command, traces = event["at"], event["command"], event["traces"]
        log, call_id, ended = logs[event["session"]], f"call-{number}", at + event["lasts"]
        if "call" in traces:
            own = timed[event["session"]]
            own.append((at, partial(log.ask, command, at, call_id)))
            own += [(at, partial(log.rewrite, call_id, f"rtk {command}", at))] * ("rewrite" in traces)
            own.append((ended, partial(log.answer, call_id, "x" * 4 * event["tokens"][1], ended)))
        if "decision" in traces:
            timed["history"].append((at, partial(history.decision, call_id, command, at=at)))
        if "row" in traces:
            timed["history"].append((ended, partial(history.run, command, event["tokens"], ended - SECOND)))
    return [[write for _, write in sorted(each, key=lambda pair: pair[0])] for each in timed.values()]


@contextmanager
def emptied(ledger):
    """Yield a new home. Hypothesis runs all its examples on one fixture."""
    with ledger.write() as connection:
        for table in set(tables.metadata.tables.values()) - {tables.meta}:
            connection.execute(table.delete())
    with tempfile.TemporaryDirectory() as home:
        yield Path(home)


def state(ledger):
    with ledger.read() as connection:
        sums = [sorted(connection.execute(select(table))) for table in (tables.totals, tables.usage_totals)]
    return entries(ledger), sums


@settings(max_examples=20)
@given(events=EVENTS, random=st.randoms(use_true_random=True))
def test_any_order_and_number_of_imports_equals_one_import_and_a_rebuild(events, random, ledger):
    with emptied(ledger) as home, open_ledger(home / "once.db") as once:
        queues = [*writes(events, home), [lambda: importer(ledger).gain(io.BytesIO(GAIN), "")] * 2]
        while waiting := [queue for queue in queues if queue]:
            random.choice(waiting).pop(0)()
            if random.random() < 0.3:
                assert import_home(ledger, home).problems == []
        import_home(ledger, home)
        import_home(once, home)
        importer(once).gain(io.BytesIO(GAIN), "")
        assert state(ledger) == state(once)
        rebuild(ledger)
        assert state(ledger) == state(once)


@settings(max_examples=25)
@given(events=EVENTS)
def test_nothing_is_lost_or_doubled_and_the_bridge_and_the_csv_sum(events, ledger):
    with emptied(ledger) as home:
        for queue in writes(events, home):
            for write in queue:
                write()
        import_home(ledger, home)
    found = summarize(ledger, Filter())
    tokens = [event["tokens"] for event in events if "row" in event["traces"]]
    assert (found.rtk_rows, found.claimed_tokens) == (len(tokens), sum(raw - out for raw, out in tokens))
    counted = Counter(call_id for call_id, calls in pick(entries(ledger), "call_id", "calls") if calls)
    assert all(counted[f"call-{at}"] == 1 for at, event in enumerate(events) if "call" in event["traces"])
    for where in (Filter(), Filter(family="git status"), Filter.parse({"since": "2027-01-05"})):
        found = summarize(ledger, where)
        assert found.claimed_tokens + sum(step.tokens for step in found.bridge) == found.saved_tokens
        for by in ([], ["agent", "week"]):
            rows = list(csv.DictReader(io.StringIO("".join(export_csv(ledger, where, by)))))
            for name in ("calls", "before_bytes", "after_bytes", "saved_tokens", "claimed_tokens"):
                assert sum(int(row[name]) for row in rows) == getattr(found, name)
    # The last step is what the others leave, so they are right only if it is nothing where tokens are rtk's.
    assert summarize(ledger, Filter(evidence="reported")).bridge[-1].tokens == 0
