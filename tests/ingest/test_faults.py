"""Imports that are killed, raced or starved of disk, each in a process of its own."""

import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from itertools import count

import pytest
from sqlalchemy import Engine, event

from rtk_ledger.ingest import importer, refresh
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from rtk_ledger.records import HOUR, SECOND
from rtk_ledger.sources import rtk_pages
from rtk_ledger.store.ledger import StoreError
from tests.builders import HISTORY, NOON, History, Transcript, entries, fresh_entries, import_home, pick
from tests.fleet.helpers import request, server_process
from tests.projects import shell
from tests.support import open_ledger

ROWS = 120
FORK = multiprocessing.get_context("fork")


@pytest.fixture
def clean(home, tmp_path, monkeypatch):
    """Fill the home, and return the entries of an undisturbed import. Later ones commit many times."""
    History(home).runs(ROWS, apart=HOUR)
    for number in range(4):
        Transcript(home, f"s{number}").call(at=NOON + number * 20 * HOUR - SECOND)
    found = fresh_entries(home, tmp_path / "ledgers")
    monkeypatch.setattr(rtk_pages, "_PAGE_ROWS", 25)
    monkeypatch.setattr(importer, "_RECORDS_A_COMMIT", 25)
    monkeypatch.setattr(refresh, "_ENTRIES_A_COMMIT", 25)
    return found


def start_import(db, home, prepare=lambda: None):
    def work():
        prepare()
        try:
            with open_ledger(db) as ledger:
                os._exit(len(import_home(ledger, home).problems))
        except StoreError:
            os._exit(os.EX_IOERR)

    process = FORK.Process(target=work)
    process.start()
    return process


def status(process):
    process.join()
    return process.exitcode


def assert_clean(db, home, clean):
    with open_ledger(db) as ledger:
        assert import_home(ledger, home).problems == []
        assert entries(ledger) == clean
        found = summarize(ledger, Filter())
    assert (found.entries, found.saved_tokens) == (ROWS, sum(pick(clean, "saved_tokens")))


@pytest.mark.parametrize("seed", range(3))
def test_imports_killed_at_random_points_end_as_a_clean_one(seed, db, home, clean):
    chance = random.Random(seed)

    def die_at(statement):
        countdown = count(statement, -1)
        event.listen(
            Engine, "after_cursor_execute", lambda *_: next(countdown) or os.kill(os.getpid(), signal.SIGKILL)
        )

    # Each import gets a little further than the last, so that one of them finishes.
    for kills in count():
        ended = status(start_import(db, home, partial(die_at, chance.randrange(5, 25) + 8 * kills)))
        if ended != -signal.SIGKILL:
            break
    assert ended == 0
    assert kills > 3
    assert_clean(db, home, clean)


def test_three_first_imports_at_once(db, home, clean):
    assert [status(each) for each in [start_import(db, home) for _ in range(3)]] == [0, 0, 0]
    assert_clean(db, home, clean)


def test_two_imports_beside_a_server_that_imports_and_answers(db, home, clean):
    with server_process() as (_, url):
        importing = [start_import(db, home) for _ in range(2)]
        while any(each.is_alive() for each in importing):
            assert request(url, "/metrics").status == 200
        assert [status(each) for each in importing] == [0, 0]
        assert 'agent="claude-code"' in request(url, "/metrics").text
    assert_clean(db, home, clean)


@pytest.mark.parametrize("room", [20_000, 200_000, 400_000])
def test_a_full_disk_is_an_error_and_loses_nothing(room, home, tmp_path, clean):
    db = tmp_path / "ledger.db"
    full = start_import(db, home, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert status(full) == os.EX_IOERR
    assert_clean(db, home, clean)


def test_rtk_loses_no_row_while_we_read(ledger, home):
    (home / "a").write_text("a line\n")
    shell("rtk read a", home)
    with subprocess.Popen(
        ["bash", "-c", "for n in $(seq 60); do rtk read a; done &> /dev/null"], cwd=home
    ) as rtk:
        while rtk.poll() is None:
            assert import_home(ledger, home).problems == []
    import_home(ledger, home)
    assert len(entries(ledger)) == 61


def test_a_history_that_rtk_holds_locked_is_read_with_its_log(ledger, home):
    history = History(home)
    with closing(sqlite3.connect(home / HISTORY, isolation_level=None)) as rtk:
        rtk.execute("PRAGMA journal_mode = WAL")
        rtk.execute("SELECT * FROM commands")
        history.runs(3)
        rtk.execute("BEGIN IMMEDIATE")
        rtk.execute("DELETE FROM commands")
        assert import_home(ledger, home).problems == []
    assert len(entries(ledger)) == 3
