"""The plugin inside the real Hermes. LEDGER_TEST_HERMES names a venv with hermes-agent and rtk-hermes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.capture.helpers import calls, faulty_rtk, spooled_bytes
from tests.capture.mock_model import mock_model
from tests.support import cli, exported

VENV = os.environ.get("LEDGER_TEST_HERMES", "")
pytestmark = pytest.mark.skipif(not VENV, reason="LEDGER_TEST_HERMES is not set")

CONFIG = """\
model:
  provider: custom
  default: mock
  base_url: {address}/v1
  api_key: unused
  context_length: 200000
security:
  tirith_enabled: false
  allow_lazy_installs: false
model_catalog:
  enabled: false
plugins:
  enabled: [{plugins}]
"""
FAULTS = """case "$2" in
  "ls -1 src") sleep 3;; "ls -t src") exit 101;; "ls -r src") exit 0;; "ls -S src") exit 2;;
esac"""
EXPECTED = {
    "ls src": ("rewritten", ""),
    "ls -1 src": ("fail_open", "timeout"),
    "ls -t src": ("fail_open", "crash"),
    "ls -r src": ("fail_open", "bad_reply"),
    "ls -S src": ("denied", ""),
    "echo plain": ("passthrough", ""),
}


def converse(home, project, commands, path, plugins='"rtk-rewrite"', prepare=lambda: None):
    """Have Hermes run the commands, and return what the model received for each."""
    with mock_model(commands) as (address, received):
        (home / ".hermes").mkdir()
        (home / ".hermes/config.yaml").write_text(CONFIG.format(address=address, plugins=plugins))
        (home / ".profile").write_text(f"export PATH='{path}'\n")
        cli("install", "hermes")
        prepare()
        # With the mock as its proxy, Hermes's checks for updates and prices never leave this machine.
        proxies = {"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            [Path(VENV) / "bin/hermes", "chat", "-Q", "-t", "terminal", "-q", "Go."],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=project,
            env=os.environ | proxies | {"PATH": path},
            timeout=300,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return [received[f"call_{at}"] for at in range(len(commands))]


def test_each_outcome_and_cause_is_recorded(home, project, tmp_path):
    received = converse(home, project, list(EXPECTED), faulty_rtk(tmp_path / "bin", FAULTS))
    seen = calls(home)
    assert {call.asked: (call.outcome, call.cause) for call in seen} == EXPECTED
    assert [call.call_id for call in seen] == [f"call_{at}" for at in range(len(EXPECTED))]
    assert [call.output.bytes for call in seen] == [len(result.encode()) for result in received]
    assert not any(call.inferred for call in seen)
    assert seen[0].ran == ": RTK && rtk ls src"
    assert "cart.py  10B" in received[0]
    assert json.loads(received[1])["output"] == "cart.py\nprice.py\ntax.py"
    assert seen[1].rewrite_us >= 2_000_000 > seen[0].rewrite_us > 0
    assert b"cart.py" not in spooled_bytes(home)

    cli("import")
    entries = exported()
    assert sorted(entry["call_id"] for entry in entries) == [call.call_id for call in seen]
    assert {entry["command"]: (entry["outcome"], entry["cause"]) for entry in entries} == EXPECTED


@pytest.mark.parametrize(
    ("plugins", "verdict"), [('"rtk-rewrite"', ("fail_open", "missing")), ("", ("not_installed", ""))]
)
def test_rtk_or_its_plugin_being_absent(home, project, plugins, verdict):
    converse(home, project, ["ls src"], os.defpath, plugins)
    assert [(call.outcome, call.cause) for call in calls(home)] == [verdict]


def test_commands_run_as_before_when_the_spool_cannot_be_written(home, project):
    block = (home / ".hermes/rtk-ledger-spool").touch
    [result] = converse(home, project, ["ls src"], os.environ["PATH"], prepare=block)
    assert "cart.py  10B" in result
