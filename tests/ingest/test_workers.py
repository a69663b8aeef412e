"""Worker processes change how fast an import is, and nothing else."""

import os
import select
import signal
import sqlite3
import sys

import pytest

from rtk_ledger.errors import LedgerError
from rtk_ledger.ingest import reading, refresh
from rtk_ledger.ingest.workers import Workers
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from rtk_ledger.records import HOUR, SECOND
from rtk_ledger.sources import rtk_history, rtk_pages
from tests.builders import NOON, PROJECT, History, Transcript, entries, fresh_entries, import_home, stamp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")


def results(work, tasks, count=2):
    with Workers(work, count) as workers:
        return [(task, list(items)) for task, items in workers.map(tasks, ahead=2)]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_items_come_back_in_order(count):
    assert results(range, range(30), count) == [(task, list(range(task))) for task in range(30)]


@pytest.mark.parametrize(
    ("raised", "seen"), [(LedgerError("no room"), LedgerError), (KeyError("no room"), RuntimeError)]
)
def test_a_workers_error_is_raised_with_its_cause(raised, seen):
    def work(_):
        raise raised

    with pytest.raises(seen, match="no room"):
        results(work, range(9))


def test_a_killed_worker_is_reported():
    with pytest.raises(LedgerError, match="killed"):
        results(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(9))


def test_workers_end_when_their_parent_is_killed():
    watched, held = os.pipe()
    if not (parent := os.fork()):
        try:
            with Workers(lambda _: iter(lambda: bytes(1000), None), 3) as workers:
                next(next(workers.map(range(2), ahead=1))[1])
                os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(1)
    os.close(held)
    assert os.waitpid(parent, 0)[1] == signal.SIGKILL
    # The pipe ends once every process that inherited it has gone.
    assert select.select([watched], [], [], 60)[0]
    os.close(watched)


def test_reading_and_deriving_in_workers_gives_the_same_entries(ledger, home, tmp_path, monkeypatch):
    History(home).runs(300, apart=HOUR)
    for number in range(8):
        Transcript(home, f"s{number}").call(at=NOON + number * 20 * HOUR - SECOND)
    alone = fresh_entries(home, tmp_path / "ledgers")
    forks = []
    monkeypatch.setattr(os, "fork", lambda fork=os.fork: forks.append(1) or fork())
    for module in (reading, refresh):
        monkeypatch.setattr(module, "spare_cores", lambda: 2)
    monkeypatch.setattr(reading, "_PARALLEL_BYTES", 0)
    monkeypatch.setattr(reading, "_TASK_BYTES", 1)
    monkeypatch.setattr(rtk_pages, "_PAGE_ROWS", 25)
    monkeypatch.setattr(refresh, "_ENTRIES_A_COMMIT", 25)
    assert import_home(ledger, home).problems == []
    assert len(forks) == 4
    assert entries(ledger) == alone
    assert summarize(ledger, Filter()).saved_tokens == sum(entry.saved_tokens for entry in alone)


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr(reading, "spare_cores", lambda: 2)
    monkeypatch.setattr(rtk_pages, "_PAGE_ROWS", 7)


@pytest.mark.usefixtures("in_parts")
@pytest.mark.parametrize("twins", [1, 3, 150])
def test_a_history_read_in_parts_keeps_every_twin_once(twins, ledger, home):
    alike = "git status", "rtk git status", 100, 20, 80, PROJECT
    history = History(home)
    for first in (0, 600):
        numbers = range(first, first + 600)
        history.insert("commands", *((stamp(NOON + number // twins * SECOND), *alike) for number in numbers))
        assert import_home(ledger, home).new["row"] == 600
    assert len(entries(ledger)) == 1200


@pytest.mark.usefixtures("in_parts")
def test_rows_of_a_part_that_failed_are_read_next_time(ledger, home, monkeypatch):
    History(home).runs(600)

    def nanoseconds(text, sound=rtk_history._nanoseconds):
        if text == stamp(NOON + 200 * SECOND):
            raise sqlite3.OperationalError("disk I/O error")
        return sound(text)

    with monkeypatch.context() as patch:
        patch.setattr(rtk_history, "_nanoseconds", nanoseconds)
        [problem] = import_home(ledger, home).problems
    assert "disk I/O error" in problem
    assert len(entries(ledger)) <= 200
    assert import_home(ledger, home).problems == []
    assert len(entries(ledger)) == 600


@pytest.mark.usefixtures("in_parts")
def test_damage_in_an_early_part_is_reported(ledger, home):
    history = History(home)
    history.run(tokens=(-5, 1))
    history.runs(600)
    [problem] = import_home(ledger, home).problems
    assert "skipped 1 damaged row" in problem
    assert len(entries(ledger)) == 600
