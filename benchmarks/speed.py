"""Times rtk-ledger beside the real rtk and ccusage, on data that it makes itself.

uv run python -m benchmarks.speed [--size 10k 1m 10m logs copies] [--only import pages] [--folder DIR]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from benchmarks.copies import write_copies, write_copy
from benchmarks.history import HISTORY, opened_history, write_history
from benchmarks.pages import serving, time_pages
from benchmarks.processes import LEDGER, Cost, environment, measure, median
from benchmarks.transcripts import Session, write_sessions

HISTORIES = {"10k": 10_000, "1m": 1_000_000, "10m": 10_000_000}
LOGS = {"logs": write_sessions, "copies": write_copies}
SESSIONS, CALLS_A_SESSION = 4000, 25
PARTS = ("import", "commands", "pages", "export", "push", "rebuild")


class Bench:
    """One set of data, its ledger, and the time that the peer takes on it."""

    def __init__(self, folder: Path, size: str, ccusage: str) -> None:
        self.size, self.logs = size, size in LOGS
        self.entries = SESSIONS * CALLS_A_SESSION if self.logs else HISTORIES[size]
        self.home = folder / size / "home"
        self.env = environment(self.home)
        self.db = Path(self.env["RTK_LEDGER_DB"])
        if not self.home.exists():
            LOGS[size](self.home, SESSIONS) if self.logs else write_history(self.home, self.entries)
        peer = (
            [ccusage, "claude", "daily", "--offline"]
            if self.logs
            else ["rtk", "gain", "--all", "--format", "json"]
        )
        self.peer = median(peer, self.env, 1 if size == "10m" else 3)
        print(f"\n{size}: {_megabytes(self.home):,} MB, beside `{Path(peer[0]).name} {' '.join(peer[1:])}`")
        self.show("The peer", self.peer)

    def show(self, work: str, cost: Cost, note: str = "") -> None:
        ratio = cost.seconds / self.peer.seconds
        versus = f"{ratio:.1f}x its time" if ratio >= 1 else f"{1 / ratio:.1f}x faster"
        # A short run is sampled too seldom to find its peak.
        memory = f"{cost.peak_bytes / 1e6:.0f} MB" if cost.peak_bytes and cost.seconds > 2 else ""
        cpu = f"{cost.cpu_seconds:.2f} s CPU" if cost.cpu_seconds else ""
        print(
            f"  {work:<26}{cost.seconds:8.3f} s{versus:>16}{cpu:>14}{memory:>8}  {note}".rstrip(), flush=True
        )

    def quick(self, *arguments: str) -> Cost:
        return median([LEDGER, *arguments], self.env, 5)

    def slow(self, work: str, *arguments: str, **env: str) -> None:
        cost = measure([LEDGER, *arguments], self.env | env)
        self.show(work, cost, f"{self.entries / cost.seconds:,.0f} a second")

    def time_import(self) -> None:
        _delete(self.db)
        if self.logs:
            self.slow("Its rtk history alone", "import", str(self.home / HISTORY))
            _delete(self.db)
        self.slow("First import", "import")
        self.show("Import, nothing new", self.quick("import"), f"the ledger is {_megabytes(self.db):,} MB")
        if self.logs:
            self.show("Import, one new session", sorted(self._after_a_session() for _ in range(5))[2])

    def _after_a_session(self) -> Cost:
        if self.size == "copies":
            write_copy(self.home, Random().randrange(SESSIONS + 1, 16**6), time.time_ns())
        else:
            with opened_history(self.home) as history:
                Session(Random(), history, time.time_ns()).write(self.home)
        return measure([LEDGER, "import"], self.env)

    def time_commands(self) -> None:
        for command in ("--help", "summary", "regressions", "report"):
            self.show(command, self.quick(command))

    def time_pages(self) -> None:
        agent = "claude-code" if self.logs else "unattributed"
        for kind, times in time_pages(self.env, agent, self.entries).items():
            self.show(f"{kind}, median of {len(times)}", Cost(times[len(times) // 2][0], 0, 0))
            for seconds, address in times[:-4:-1]:
                self.show("  among the slowest", Cost(seconds, 0, 0), address)

    def time_export(self) -> None:
        self.slow("CSV export", "export")

    def time_push(self) -> None:
        db = self.db.with_name("server.db")
        _delete(db)
        server = self.env | {"RTK_LEDGER_DB": str(db)}
        token = subprocess.check_output([LEDGER, "token", "create", "laptop"], env=server, text=True).strip()
        with serving(server) as url:
            self.slow("First push", "push", url, RTK_LEDGER_TOKEN=token)
            self.show(
                "Push, nothing new", measure([LEDGER, "push", url], self.env | {"RTK_LEDGER_TOKEN": token})
            )
        _delete(db)

    def time_rebuild(self) -> None:
        self.slow("rebuild", "rebuild")


def _megabytes(path: Path) -> int:
    return round(sum(each.stat().st_size for each in [path, *path.rglob("*")] if each.is_file()) / 1e6)


def _delete(db: Path) -> None:
    for path in db.parent.glob(f"{db.name}*"):
        path.unlink()


def _warm_up(folder: Path) -> None:
    """Compile the bytecode and fetch the vocabulary, which an installation does only once."""
    home = folder / "warm-up" / "home"
    shutil.rmtree(home.parent, ignore_errors=True)
    write_sessions(home, 3)
    env = environment(home)
    if advice := subprocess.run([LEDGER, "import"], env=env, capture_output=True, text=True).stderr:
        sys.exit(advice)
    with serving(env):
        pass


def run(folder: Path, sizes: Sequence[str], parts: Sequence[str], ccusage: str) -> None:
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    _warm_up(folder)
    for size in sizes:
        bench = Bench(folder, size, ccusage)
        for part in PARTS:
            if part in parts or (part == "import" and not bench.db.exists()):
                timer: Callable[[], None] = getattr(bench, f"time_{part}")
                timer()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--size", nargs="+", choices=[*HISTORIES, *LOGS], default=["10k", "1m", *LOGS])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--folder", type=Path, help="keep the data here, and use what is there already")
    parser.add_argument("--ccusage", default="ccusage", help="the path of ccusage, if it is not on PATH")
    given = parser.parse_args()
    ccusage = shutil.which(given.ccusage)
    if LOGS.keys() & given.size and not ccusage:
        parser.error("the logs are timed beside ccusage: `npm install -g ccusage@20.0.24`, or give --ccusage")
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(given.folder or scratch).absolute(), given.size, given.only, os.path.abspath(ccusage or ""))


if __name__ == "__main__":
    main()
