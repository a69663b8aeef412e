"""From a command through the spool to the ledger's entries."""

import json
import os
import shlex
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from rtk_ledger.capture.event import Observation
from rtk_ledger.capture.spool import HOME_SPOOL
from tests.capture.helpers import RUN, calls, eventually, faulty_rtk, measurements, workers_held
from tests.support import cli, exported, summary

# The import dies at one step of draining: before it deletes anything, or after some of the events.
DYING_IMPORT = """
import os, sys
from rtk_ledger.__main__ import main
left, unlink = int(sys.argv.pop()), os.unlink
def dying(path, **options):
    global left
    if str(path).endswith("-0.json") and (left := left - 1) < 0:
        os._exit(9)
    unlink(path, **options)
os.unlink = dying
main()
"""


def test_a_run_becomes_one_measured_entry(home, project, tokenizer):
    plain = subprocess.check_output(["ls", "src"], cwd=project, text=True)
    filtered = cli("run", "--agent", "bot", "--", "ls", "src", cwd=project).stdout
    eventually(lambda: measurements(home))
    cli("import")
    cli("import")
    [entry] = exported()
    assert (entry["agent"], entry["outcome"], entry["evidence"]) == ("bot", "rewritten", "measured")
    assert (int(entry["before_bytes"]), int(entry["after_bytes"])) == (len(plain), len(filtered))
    assert int(entry["saved_tokens"]) == tokenizer.count(plain) - tokenizer.count(filtered) < 0
    assert calls(home) == []


def test_faults_give_the_fail_open_rate(project, tmp_path):
    cli("run", "--", "ls", "src", cwd=project)
    cli("run", "--", "ls", "src", cwd=project, PATH=faulty_rtk(tmp_path / "crash", "exit 101"))
    cli("run", "--", "ls", "src", cwd=project, PATH=faulty_rtk(tmp_path / "deny", "exit 2"))
    cli("run", "--", "echo", "hi", cwd=project)
    cli("import")
    assert sorted((entry["outcome"], entry["cause"]) for entry in exported()) == [
        ("denied", ""),
        ("fail_open", "crash"),
        ("passthrough", ""),
        ("rewritten", ""),
    ]
    assert summary()["fail_open_rate"] == 0.25


def test_tokens_counted_after_an_import_replace_the_estimate(home, tokenizer):
    with workers_held(home):
        printed = cli("run", "--", "seq", "100").stdout
        cli("import")
        assert [int(entry["after_tokens"]) for entry in exported()] == [len(printed) // 4]
    eventually(lambda: calls(home))
    cli("import")
    assert [int(entry["after_tokens"]) for entry in exported()] == [tokenizer.count(printed)]


def test_a_run_in_zeroclaws_trace_is_one_entry(home, project):
    def event(message, **attributes):
        stamp = datetime.now(UTC).isoformat(timespec="milliseconds")
        attributes |= {"tool": "shell", "trace_id": "turn", "iteration": 1}
        return json.dumps({"id": message, "@timestamp": stamp, "message": message, "attributes": attributes})

    arguments = ["run", "-c", "ls src"]
    start = event(
        "tool_call_start", arguments=json.dumps({"command": shlex.join(["rtk-ledger", *arguments])})
    )
    printed = cli(*arguments, cwd=project).stdout
    result = event("tool_call_result", output=printed)
    eventually(lambda: measurements(home))
    cli("import")
    (home / ".zeroclaw/data/state").mkdir(parents=True)
    (home / ".zeroclaw/data/state/runtime-trace.jsonl").write_text(f"{start}\n{result}\n")
    cli("import")
    [entry] = exported()
    assert (entry["agent"], entry["call_id"], entry["family"]) == ("zeroclaw", "tool_call_start", "ls")
    assert (entry["outcome"], entry["evidence"]) == ("rewritten", "measured")
    assert int(entry["after_bytes"]) == len(printed)


@pytest.mark.parametrize("deleted", [0, 2])
def test_an_import_killed_while_draining_loses_and_doubles_nothing(home, deleted):
    def record(number):
        Observation("bot", f"echo {number}").record(str(home / HOME_SPOOL), 2, 2, 1)

    for number in range(4):
        record(number)
    assert subprocess.run([sys.executable, "-c", DYING_IMPORT, "import", str(deleted)]).returncode == 9
    record(4)
    cli("import")
    assert sorted(entry["command"] for entry in exported()) == [f"echo {number}" for number in range(5)]
    assert calls(home) == []


@pytest.mark.parametrize("agent", ["bot", "zeroclaw", "claude-code"])
def test_an_output_past_the_agents_limit_both_ways_is_no_regression(agent, home, project):
    """Without a log the captured size is from before the agent's cut, so the cut must apply to both sides."""
    for number in range(1900):
        (project / "src" / f"a_module_with_a_rather_long_name_{number}.py").touch()
    printed = cli("run", "--agent", agent, "-c", "wc -l src/*", cwd=project).stdout.encode()
    assert len(printed) > 60_000
    eventually(lambda: measurements(home))
    cli("import")
    [entry] = exported()
    assert (entry["evidence"], int(entry["after_bytes"])) == ("measured", len(printed))
    assert (int(entry["saved_tokens"]), int(entry["claimed_tokens"]) > 0) == (0, True)


def test_no_saving_is_booked_for_output_whose_reader_left(project):
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([*RUN, "--", "ls", "-la", "src"], cwd=project, stdout=writer, check=False)
    os.close(writer)
    cli("import")
    assert [(entry["evidence"], entry["saved_tokens"]) for entry in exported()] == [("unproven", "0")]
