"""Twenty hosts push at once, pages are read throughout, and the server is killed inside a batch."""

import sqlite3
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPException

import pytest

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import total
from tests.fleet.helpers import Team, figures_of, request, server_process, started, token_for, wait_for, work
from tests.support import cli, open_ledger

HOSTS = [f"host-{number:02}" for number in range(20)]
DAYS = 4
PAGES = ("/", "/agents", "/entries", "/api/v1/summary", "/metrics")
# The sixth host's batch stalls at its third day: it has written entries, and not yet their totals.
STALLS = f"(SELECT count(*) FROM receipts) = {5 * DAYS + 2}"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    with ExitStack() as stack:
        ledgers = {host: stack.enter_context(open_ledger(folder / f"{host}.db")) for host in HOSTS}
        for host, ledger in ledgers.items():
            work(ledger, host, range(DAYS), range(25))
        yield ledgers


@contextmanager
def stalling_sqlite(ledger):
    """Yield a test of whether a batch is stuck in the trigger."""
    endless = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n FROM up) SELECT count(*) FROM up"

    def stuck():
        if probe.execute("SELECT count(*) FROM receipts").fetchone()[0] < 5 * DAYS:
            return False
        try:
            probe.executescript("BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.OperationalError:
            return True
        return False

    with closing(sqlite3.connect(ledger.name, timeout=3, isolation_level=None)) as probe:
        probe.execute(
            f"CREATE TRIGGER stall BEFORE INSERT ON receipts WHEN {STALLS} BEGIN SELECT ({endless}); END"
        )
        yield stuck
        probe.execute("DROP TRIGGER stall")


@contextmanager
def stalling_postgres(ledger):
    with ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as probe:
        run = probe.exec_driver_sql
        run("SELECT pg_advisory_lock(1)")
        run(
            f"CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF {STALLS} THEN "
            "PERFORM pg_advisory_xact_lock(1); END IF; RETURN NEW; END $$"
        )
        run("CREATE TRIGGER stall BEFORE INSERT ON receipts FOR EACH ROW EXECUTE FUNCTION stall()")
        yield lambda: run("SELECT count(*) FROM pg_locks WHERE objid = 1 AND NOT granted").scalar()
        run("SELECT pg_advisory_unlock(1)")
        run("DROP TRIGGER stall ON receipts")


@contextmanager
def reading_pages(url):
    statuses, done = [], threading.Event()

    def read():
        while not done.is_set():
            for path in PAGES:
                # No answer is right while the server is down; a wrong one never is.
                with suppress(OSError, HTTPException):
                    statuses.append(request(url, path).status)
                time.sleep(0.05)

    thread = threading.Thread(target=read)
    thread.start()
    try:
        yield statuses
    finally:
        done.set()
        thread.join()


def test_the_totals_equal_the_sum_of_the_hosts(ledger, fleet):
    tokens = {host: token_for(ledger, host) for host in HOSTS}
    options = "--no-import", "--workers", 1 if ledger.is_file else 2

    def push(run, host):
        return run("push", url, "--db", fleet[host].name, RTK_LEDGER_TOKEN=tokens[host], RTK_LEDGER_HOST=host)

    with ExitStack() as stack:
        with (stalling_sqlite if ledger.is_file else stalling_postgres)(ledger) as stuck:
            server, url = stack.enter_context(server_process(*options))
            statuses = stack.enter_context(reading_pages(url))
            pushes = {host: stack.enter_context(push(started, host)) for host in HOSTS}
            wait_for(stuck)
            answered = len(statuses)
            wait_for(lambda: len(statuses) >= answered + len(PAGES))
            server.kill()
            # Its workers share its output, so this returns once they have gone too.
            server.stdout.read()
        assert total(ledger, Filter()).entries == len(figures_of(ledger)["entries"]) == 5 * DAYS * 25
        stack.enter_context(server_process(*options, port=url.rpartition(":")[2]))
        for host, process in pushes.items():
            if process.wait(300):
                assert "Cannot reach" in process.stdout.read()
                push(cli, host)
        owns = [figures_of(each) for each in fleet.values()]
        assert figures_of(ledger) == {
            name: sorted(row for own in owns for row in own[name]) for name in owns[0]
        }
        saved = sum(total(each, Filter()).saved_tokens for each in fleet.values())
        assert request(url, "/api/v1/summary").json["saved_tokens"] == saved
        assert [Team(None, url, tokens[host]).push(fleet[host]).days for host in HOSTS] == [0] * len(HOSTS)
        assert set(statuses) == {200}
