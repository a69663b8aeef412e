"""Times `push` against a real server on loopback.

    python benchmarks/fleet.py [--hosts 4] [--entries 60000] [--postgres URL]

URL names a PostgreSQL server on which a scratch database may be made and dropped.
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, Request, build_opener
from zoneinfo import ZoneInfo

from msgspec.json import encode
from sqlalchemy import make_url

from rtk_ledger.fleet.packing import BATCH_BYTES, batches
from rtk_ledger.fleet.wire import INGEST_PATH, Batch
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import total
from rtk_ledger.records import DAY, Entry
from rtk_ledger.store.entries import writing_entries
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.partitions import current_digests
from rtk_ledger.store.tokens import issue_token
from rtk_ledger.text.family import command_family
from rtk_ledger.text.times import day_start

DAYS = 30
UTC = ZoneInfo("UTC")
COMMAND = (sys.executable, "-m", "rtk_ledger")
# `{}` makes a command unique, so that the server's masking cannot reuse an answer. Two hold suspect words.
SHAPES = (
    "git status",
    "git diff",
    "git log -n 20",
    "git show {:x}",
    "ls -la src/module_{}",
    "cat src/handlers/view_{}.py",
    "grep -rn symbol_{} src",
    "rg session_{} --type py",
    "cargo test case_{}",
    "pytest tests/test_{}.py -q",
    "npm run build",
    "curl -s https://api.example.com/items/{}",
)
FAMILIES = {shape: command_family(shape.format(0)) for shape in SHAPES}


def made_up(host: str, since_us: int, count: int, random: Random) -> list[Entry]:
    entries = []
    for offset in sorted(random.sample(range(DAY), count)):
        shape, project = random.choice(SHAPES), f"/home/{host}/project-{random.randrange(4)}"
        command = shape.format(random.getrandbits(24))
        before = int(random.lognormvariate(5.5, 1.2))
        after = int(before * random.uniform(0.1, 1.1))
        names = random.choice(("claude-code", "codex")), project, command, FAMILIES[shape]
        sizes = before * 4, after * 4, before, after, before - after
        entry = Entry(since_us + offset, host, 0, *names, "rewritten", "estimated", "rtk_baseline", *sizes)
        entry.calls = entry.observed = entry.rtk_rows = 1
        entry.rtk_input, entry.rtk_output, entry.claimed_tokens = before, after, max(before - after, 0)
        entry.regression = "grew" if after > before else ""
        entry.ran, entry.model, entry.reads = f"rtk {command}", "model-a", random.randrange(40)
        entry.session, entry.call_id = f"{(since_us + offset) >> 32:036x}", f"call_{random.getrandbits(96):x}"
        entries.append(entry)
    return entries


def fill(ledger: Ledger, host: str, count: int) -> None:
    random = Random(host)
    with ledger.write() as connection, writing_entries(connection) as writer:
        for day in range(DAYS):
            since_us = day_start(date(2026, 10, 1)) + day * DAY
            writer.replace(
                host, since_us, since_us + DAY, [made_up(host, since_us, count // DAYS, random)], []
            )


@contextmanager
def empty_database(folder: str, postgres: str | None) -> Iterator[str]:
    name = f"ledger_{uuid.uuid4().hex}"
    if not postgres:
        yield str(Path(folder, name))
        return
    import psycopg

    with psycopg.connect(postgres, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(postgres).set(database=name).render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def team(folder: str, postgres: str | None, hosts: dict[str, Ledger]) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield a new server's address and the hosts' tokens. Afterwards, check that it holds their sum."""
    with empty_database(folder, postgres) as db, Ledger(db, UTC) as ledger:
        with ledger.write() as connection:
            tokens = {host: issue_token(connection, host, 0) for host in hosts}
        serve = (*COMMAND, "serve", "--port", "0", "--no-import")
        with subprocess.Popen(
            serve, env=environment(folder, db), stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")[0]
                send(Request(f"{url}/healthz"))
                yield url, tokens
            finally:
                server.terminate()
        if any(total(ledger, Filter(host=host)) != total(own, Filter()) for host, own in hosts.items()):
            sys.exit("The server's totals differ from the hosts'.")


def environment(folder: str, db: str) -> dict[str, str]:
    return {"HOME": folder, "PATH": os.defpath, "RTK_LEDGER_TZ": "UTC", "RTK_LEDGER_DB": db}


def send(request: Request) -> None:
    build_opener(ProxyHandler({})).open(request).close()


def packed(host: str, ledger: Ledger) -> list[bytes]:
    digests = current_digests(ledger, host)
    with ledger.peek() as connection:
        found = batches(connection, host, digests, False, BATCH_BYTES)
        return [gzip.compress(encode(Batch(days, encoding=ledger.encoding)), 3) for days in found]


def time_pushes(folder: str, url: str, tokens: dict[str, str], hosts: dict[str, Ledger]) -> float:
    """All hosts at once, each a whole `rtk-ledger push` process."""
    began = time.perf_counter()
    pushes = [
        subprocess.Popen(
            (*COMMAND, "push", url),
            env=environment(folder, ledger.name) | {"RTK_LEDGER_TOKEN": tokens[host]},
            stdout=subprocess.DEVNULL,
        )
        for host, ledger in hosts.items()
    ]
    if max(push.wait() != 0 for push in pushes):
        sys.exit("A push failed.")
    return time.perf_counter() - began


def measure(folder: str, postgres: str | None, count: int, names: list[str]) -> None:
    with ExitStack() as stack:
        hosts = {name: stack.enter_context(Ledger(str(Path(folder, name)), UTC)) for name in names}
        for host, ledger in hosts.items():
            fill(ledger, host, count)
        entries = sum(total(ledger, Filter()).entries for ledger in hosts.values())
        print(f"{'PostgreSQL' if postgres else 'SQLite'}: {entries:,} entries of {len(hosts)} hosts")
        with team(folder, postgres, hosts) as (url, tokens):
            first, repeated = (time_pushes(folder, url, tokens, hosts) for _ in range(2))
        print(f"  first push     {first:6.2f} s {entries / first:9,.0f} entries a second")
        print(f"  repeated push  {repeated:6.2f} s")
        bodies = [(host, body) for host, ledger in hosts.items() for body in packed(host, ledger)]
        with team(folder, postgres, hosts) as (url, tokens):
            began = time.perf_counter()
            for host, body in bodies:
                headers = {"Authorization": f"Bearer {tokens[host]}", "Content-Encoding": "gzip"}
                send(Request(url + INGEST_PATH, body, headers))
            took = time.perf_counter() - began
        each = sum(len(body) for _, body in bodies) / entries
        print(
            f"  ingest alone   {took:6.2f} s {entries / took:9,.0f} entries a second, {each:.0f} bytes each"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=4)
    parser.add_argument("--entries", type=int, default=60_000, help="for each host")
    parser.add_argument("--postgres", default=os.environ.get("LEDGER_TEST_POSTGRES"))
    given = parser.parse_args()
    for postgres in dict.fromkeys([None, given.postgres]):
        with tempfile.TemporaryDirectory() as folder:
            measure(folder, postgres, given.entries, [f"host-{number}" for number in range(given.hosts)])


if __name__ == "__main__":
    main()
