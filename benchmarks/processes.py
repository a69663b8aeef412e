"""Runs a program in a scratch home, and measures its time and memory."""

import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LEDGER = str(Path(sys.executable).with_name("rtk-ledger"))
_SAMPLE_SECONDS = 0.2


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def environment(home: Path) -> dict[str, str]:
    """Nothing of the user's own reaches the program but the tokenizer's vocabulary."""
    return {
        "HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPYCACHEPREFIX": str(home.parent.parent / "bytecode"),
        "TIKTOKEN_CACHE_DIR": os.environ.get("TIKTOKEN_CACHE_DIR") or str(home.parent.parent / "vocabulary"),
        "RTK_TELEMETRY_DISABLED": "1",
        "RTK_LEDGER_DB": str(home.parent / "ledger.db"),
        "RTK_LEDGER_HOST": "laptop",
        "RTK_LEDGER_TZ": "UTC",
    }


def measure(command: Sequence[str], env: Mapping[str, str]) -> Cost:
    peak, ended = 0, threading.Event()

    def watch(pid: int) -> None:
        nonlocal peak
        while not ended.wait(_SAMPLE_SECONDS):
            peak = max(peak, _tree_bytes(pid))

    cpu, began = _children_cpu(), time.perf_counter()
    with subprocess.Popen(command, env=env, cwd=env["HOME"], stdout=subprocess.DEVNULL) as process:
        threading.Thread(target=watch, args=[process.pid], daemon=True).start()
    seconds = time.perf_counter() - began
    ended.set()
    if process.returncode:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}.")
    return Cost(seconds, _children_cpu() - cpu, peak)


def median(command: Sequence[str], env: Mapping[str, str], times: int) -> Cost:
    return sorted(measure(command, env) for _ in range(times))[times // 2]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tree_bytes(root: int) -> int:
    """Proportional set size, so that a page which forked workers share is counted once. Linux only."""
    parents = {}
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(status.parent.name)] = int(status.read_text().rpartition(")")[2].split()[1])
    tree, total = [root], 0
    for pid in tree:
        tree += [child for child, parent in parents.items() if parent == pid]
        with suppress(OSError, IndexError):
            total += 1024 * int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total
