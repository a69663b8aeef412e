"""Hosts with ledgers of their own, and real servers on loopback for them to push to."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from datetime import date
from glob import escape, glob
from http.client import HTTPConnection
from random import Random
from typing import NamedTuple

import uvicorn
from sqlalchemy import select

from rtk_ledger.fleet.client import Server
from rtk_ledger.fleet.sender import Sender
from rtk_ledger.ingest.refresh import refresh
from rtk_ledger.ingest.writer import Labels, store_evidence
from rtk_ledger.records import DAY, HOUR, SECOND, Call, Output, RtkRow, Turn
from rtk_ledger.settings import load_settings
from rtk_ledger.store import tables
from rtk_ledger.store.fact_forms import pack
from rtk_ledger.store.tokens import issue_token
from rtk_ledger.text.times import day_start
from rtk_ledger.web.guard import Access
from rtk_ledger.web.server import guarded_app
from rtk_ledger.web.site import Site

ENCODING = "cl100k_base_offline"
FIRST_DAY = date(2026, 10, 1)
NOON = day_start(FIRST_DAY) + 12 * HOUR


def work(ledger, host="laptop", days=(0,), calls=range(5), project="/srv/shop", logs=True):
    """Store some days of an agent's calls with rtk's rows. The same arguments give the same evidence."""
    facts, rows = [], []
    for day in days:
        for number in calls:
            key = f"{host} {project} {day} {number}"
            random = Random(key)
            time_us = NOON + day * DAY + number * 10 * SECOND + random.randrange(SECOND)
            raw, shown = random.randint(10, 900), random.randint(10, 300)
            command, call_id = f"git diff {project}/file{number}.py", f"call_{random.getrandbits(64):x}"
            output = Output(shown * 4, shown, shown * 4, shown * 4)
            place = f"session of {project}", call_id, time_us, time_us + 500, project, f"{project}/src"
            ran, outcome = (command, "fail_open") if number % 5 == 4 else (f"rtk {command}", "rewritten")
            cause = "timeout" if outcome == "fail_open" else ""
            facts.append(Call("codex", key, call_id, *place, command, ran, outcome, output, cause))
            facts.append(
                Turn("codex", key, call_id, time_us + 900, project, "/models/tiny.gguf", input_tokens=raw)
            )
            if outcome == "rewritten":
                counts = (time_us + 100) * 1000, raw, shown, 0, max(raw - shown, 0)
                rows.append(RtkRow(*counts, command, "git", "filter", f"{project}/src", 0))
    with ledger.write() as connection:
        store_evidence(connection, Labels(host), [pack(fact, host) for fact in facts if logs], rows)
    refresh(ledger)


def rows_of(ledger, table="entries"):
    with ledger.peek() as connection:
        return sorted(map(tuple, connection.execute(select(tables.metadata.tables[table]))))


def figures_of(ledger):
    return {name: rows_of(ledger, name) for name in ("entries", "usage", "totals", "usage_totals")}


def file_bytes(ledger):
    """The ledger's file and its log. Closing either in this process would drop the locks that SQLite holds."""
    script = "import sys; sys.stdout.buffer.writelines(open(path, 'rb').read() for path in sys.argv[1:])"
    paths = glob(f"{escape(ledger.name)}*") if ledger.is_file else []
    return subprocess.check_output([sys.executable, "-c", script, *paths])


def token_for(ledger, host):
    with ledger.write() as connection:
        return issue_token(connection, host, NOON)


class Answer(NamedTuple):
    status: int
    text: str
    headers: object

    @property
    def json(self):
        return json.loads(self.text)


def request(url, path, body=None, headers=None):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        answer = connection.getresponse()
        return Answer(answer.status, answer.read().decode(), answer.headers)


class Team(NamedTuple):
    """A server, and the token of its host `laptop`."""

    site: Site
    url: str
    token: str

    @property
    def ledger(self):
        return self.site.ledger

    def push(self, ledger, **options):
        return Sender(ledger, Server(self.url, self.token, waits=()), "laptop", **options).push()

    def post(self, body, path="/api/v1/ingest", **headers):
        data = json.dumps({"encoding": ENCODING} | body).encode() if isinstance(body, dict) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return request(self.url, path, data, {"Authorization": f"Bearer {self.token}"} | named)


@contextmanager
def serving(ledger, bind="127.0.0.1", **settings):
    """Serve from a thread. It listens on loopback, and `bind` is only what its guard is told."""
    site = Site(ledger, load_settings(host="server", **settings))
    server = uvicorn.Server(
        uvicorn.Config(guarded_app(site, Access.of(site.settings, bind)), log_config=None)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Team(site, f"http://127.0.0.1:{listener.getsockname()[1]}", token_for(ledger, "laptop"))
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def started(*arguments, **variables):
    """Run `rtk-ledger` in the background, until the block ends."""
    with subprocess.Popen(
        [sys.executable, "-m", "rtk_ledger", *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def server_process(*arguments, port=0, **variables):
    with started("serve", "--port", port, *arguments, **variables) as process:
        line = process.stdout.readline()
        address = re.search(r"http://\S+", line)
        assert address, line + process.stdout.read()
        yield process, address[0]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return result
