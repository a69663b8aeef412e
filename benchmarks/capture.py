"""Times what capture adds to an agent's command. Run it as `python benchmarks/capture.py`.

It works in a scratch home, with bytecode compiled as in an installed package, and needs rtk on PATH.
"""

import fcntl
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from rtk_ledger.capture import agent_zero, hermes
from rtk_ledger.capture.spool import HOME_SPOOL

RUNS, PLUGIN_CALLS = 40, 2000
RUN_LIMIT_MS, PLUGIN_LIMIT_MS = 30, 1
COMMANDS = {
    "plain": "ls .",
    "with a secret": "true --header 'Authorization: Bearer 0123456789abcdef' https://host/?token=1 && ls .",
}
RESULT = '{"output": "%s", "exit_code": 0, "error": null}' % ("a line of ordinary output\\n" * 150)


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def time_run(home: Path, command: str) -> list[float]:
    """Return what `run` took beyond a bare interpreter, `rtk rewrite` and the rewritten command."""
    programs = Path(sys.executable).parent
    environment = {
        "HOME": str(home),
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPYCACHEPREFIX": str(home.parent / "bytecode"),
        "RTK_TELEMETRY_DISABLED": "1",
        "RTK_LEDGER_ENCODING": "cl100k_base_offline",
    }

    def start(*words: str) -> str:
        return subprocess.run(words, env=environment, cwd=home, capture_output=True, text=True).stdout

    def bare() -> None:
        start(sys.executable, "-c", "")
        start("/bin/sh", "-c", start("rtk", "rewrite", command))

    added = []
    for done in range(1, RUNS + 2):
        alone = milliseconds(bare)
        added.append(milliseconds(lambda: start(str(programs / "rtk-ledger"), "run", "-c", command)) - alone)
        wait_for_worker(home / HOME_SPOOL, done)
    return added[1:]  # the first compiled the bytecode


def wait_for_worker(spool: Path, runs: int) -> None:
    """An agent waits for its model between commands, so no worker shares the processor with a timing."""
    deadline = time.monotonic() + 60
    while len(list(spool.glob("*/*-1.json"))) < runs:
        if time.monotonic() > deadline:
            sys.exit("`run` did not record every command.")
        time.sleep(0.05)
    turn = os.open(spool, os.O_RDONLY)
    fcntl.flock(turn, fcntl.LOCK_EX)
    os.close(turn)


def time_hermes(home: Path, command: str) -> list[float]:
    observer = hermes.Observer(SimpleNamespace(register_hook=lambda *_: None), str(home))
    ids = {"tool_name": "terminal", "session_id": "session", "tool_call_id": "call"}

    def one_call() -> None:
        observer.requested(args={"command": command}, **ids)
        observer.rewritten(args={"command": f"rtk {command}"}, **ids)
        observer.finished(result=RESULT, **ids)

    return time_plugin(home, one_call)


def time_agent_zero(home: Path, command: str) -> list[float]:
    named = SimpleNamespace(id="id")
    loop = SimpleNamespace(current_tool=SimpleNamespace(log=named))
    agent, spool = SimpleNamespace(data={}, context=named, loop_data=loop), str(home)

    def one_call() -> None:
        agent_zero.requested(agent, spool, "code_execution_tool", {"runtime": "terminal", "code": command})
        agent_zero.rewritten(agent, spool, {"code": f"rtk {command}"})
        agent_zero.finished(agent, spool, SimpleNamespace(message=RESULT))

    return time_plugin(home, one_call)


def time_plugin(spool: Path, one_call: Callable[[], None]) -> list[float]:
    times = [milliseconds(one_call) for _ in range(PLUGIN_CALLS)]
    if len(list(spool.glob("*/*.json"))) != PLUGIN_CALLS:
        sys.exit("The plugin did not record every call.")
    return times


def main() -> None:
    if not shutil.which("rtk"):
        sys.exit("rtk is not on PATH.")
    parts = [
        ("Hermes plugin", time_hermes, PLUGIN_LIMIT_MS),
        ("Agent Zero plugin", time_agent_zero, PLUGIN_LIMIT_MS),
        ("run", time_run, RUN_LIMIT_MS),
    ]
    print(f"{'added, in ms':34}{'median':>8}{'95%':>8}{'limit':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for title, measure, limit in parts:
            for kind, command in COMMANDS.items():
                times = measure(Path(tempfile.mkdtemp(dir=scratch)), command)
                median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                print(f"{f'{title}, {kind}':34}{median:8.2f}{slow:8.2f}{limit:8}")


if __name__ == "__main__":
    main()
