"""The installed Agent Zero plugin, in a stand-in that calls extensions as Agent Zero's source does."""

import json
import os
import subprocess
import sys

import pytest

from tests.capture.helpers import calls, faulty_rtk, spooled_bytes
from tests.support import cli

# Extensions run in the order of their file names, and nothing catches what they raise.
HOST = """
import glob, json, os, runpy, shutil, subprocess, sys
from types import SimpleNamespace as Thing

def rtk_a0(tool_args, **_):
    if shutil.which("rtk") and "rtk_compression" in os.environ["PLUGINS"]:
        try:
            done = subprocess.run(["rtk", "rewrite", tool_args["code"]], capture_output=True, timeout=2)
        except subprocess.TimeoutExpired:
            return
        if done.returncode in (0, 3) and done.stdout.strip():
            tool_args["code"] = done.stdout.decode().strip()

def filling(placeholder, text):
    return lambda tool_args, **_: tool_args.update(code=tool_args["code"].replace(placeholder, text))

def extend(point, others, **arguments):
    for path in glob.glob(f"usr/plugins/*/extensions/python/{point}/*.py"):
        extension = runpy.run_path(os.path.abspath(path))["RtkLedger"](agent)
        others[os.path.basename(path)[:-3]] = extension.execute
    for name in sorted(others):
        others[name](tool_name="code_execution_tool", **arguments)

agent = Thing(data={}, context=Thing(id="chat"), loop_data=Thing(current_tool=Thing(log=Thing(id="item"))))
arguments = {"runtime": sys.argv[1], "code": sys.argv[2]}
before = {
    "_10_replace_last_tool_output": filling("{last_tool_output}", "earlier-output"),
    "_10_rtk_intercept": rtk_a0,
    "_10_unmask_secrets": filling("PLACEHOLDER", "unmasked-value"),
}
extend("tool_execute_before", before, tool_args=arguments)
extend("tool_execute_after", {}, response=Thing(message="résultat"))
print(json.dumps([arguments["code"], agent.data]))
"""


@pytest.fixture
def volume(tmp_path):
    root = tmp_path / "volume"
    (root / "usr/plugins").mkdir(parents=True)
    (root / "helpers").mkdir()
    (root / "helpers/extension.py").write_text("class Extension:\n def __init__(s, agent): s.agent = agent\n")
    (root / "helpers/plugins.py").write_text(
        "import os\ndef get_enabled_plugins(agent): return os.environ['PLUGINS'].split()\n"
    )
    cli("install", "agent-zero", "--home", root)
    return root


def execute(volume, code, runtime="terminal", **variables):
    """Return the command that the agent would run. `-S` keeps all installed packages out of reach."""
    variables = os.environ | {"PLUGINS": "rtk_ledger rtk_compression"} | variables
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", HOST, runtime, code], cwd=volume, env=variables
    )
    ran, left_on_the_agent = json.loads(printed)
    assert left_on_the_agent == {}
    return ran


def test_a_rewrite_is_recorded_before_secrets_are_filled_in(volume):
    assert execute(volume, "ls PLACEHOLDER") == "rtk ls unmasked-value"
    [call] = calls(volume)
    assert (call.agent, call.session, call.call_id) == ("agent-zero", "chat", "item")
    assert (call.asked, call.ran, call.outcome) == ("ls PLACEHOLDER", "rtk ls PLACEHOLDER", "rewritten")
    assert call.output.bytes == len("résultat".encode())
    assert call.rewrite_us > 0


@pytest.mark.parametrize(
    ("rewrite", "cause", "inferred"),
    [(None, "missing", False), ("exec sleep 9", "timeout", True), ("exit 101", "unknown", True)],
)
def test_faults_that_rtk_a0_keeps_quiet_about(volume, tmp_path, rewrite, cause, inferred):
    path = faulty_rtk(tmp_path / "bin", rewrite) if rewrite else os.defpath
    assert execute(volume, "git status", PATH=path) == "git status"
    assert [(call.outcome, call.cause, call.inferred) for call in calls(volume)] == [
        ("fail_open", cause, inferred)
    ]


def test_without_rtk_a0_nothing_has_failed(volume):
    execute(volume, "git status", PLUGINS="rtk_ledger")
    assert [call.outcome for call in calls(volume)] == ["not_installed"]


def test_output_pasted_into_a_command_is_not_spooled(volume):
    assert execute(volume, "ls {last_tool_output}") == "rtk ls earlier-output"
    assert calls(volume)[0].ran is None
    assert b"earlier-output" not in spooled_bytes(volume)


def test_other_runtimes_are_not_recorded(volume):
    execute(volume, "print(1)", "python")
    assert calls(volume) == []


@pytest.mark.parametrize("broken", ["plugins/rtk_ledger/capture/event.py", "rtk-ledger-spool"])
def test_a_fault_of_ours_changes_nothing_for_the_agent(volume, broken):
    (volume / "usr" / broken).write_text("this is neither Python nor a folder")
    assert execute(volume, "git status") == "rtk git status"


def test_uninstall_keeps_what_was_recorded(volume):
    execute(volume, "ls")
    cli("uninstall", "agent-zero", "--home", volume)
    assert list((volume / "usr/plugins").iterdir()) == []
    assert len(calls(volume)) == 1
