"""`rtk-ledger run` with a working rtk and with each way that rtk can fail."""

import os
import subprocess

import pytest

from rtk_ledger.capture.spool import HOME_SPOOL
from tests.capture.helpers import (
    RUN,
    calls,
    eventually,
    faulty_rtk,
    measurements,
    spooled_bytes,
    workers_held,
)
from tests.support import cli

ONCE = "echo ran >> count; ls src"
PLAIN_LISTING = "cart.py\nprice.py\ntax.py\n"


def counted(home):
    return [call for call in calls(home) if not call.output.estimated]


@pytest.mark.parametrize(
    ("rewrite", "outcome", "cause"),
    [
        (None, "fail_open", "missing"),
        ("sleep 60", "fail_open", "timeout"),
        ("echo rtk ls; exec >&-; sleep 60", "fail_open", "timeout"),
        ("yes", "fail_open", "timeout"),
        ("kill -SEGV $$", "fail_open", "crash"),
        ("echo rtk ls; echo panicked >&2; exit 101", "fail_open", "crash"),
        ("exit 0", "fail_open", "bad_reply"),
        ("exit 3", "fail_open", "bad_reply"),
        ("echo 'Please update.'; exit 0", "fail_open", "bad_reply"),
        (r"printf 'rtk \377'; exit 0", "fail_open", "bad_reply"),
        (r"printf 'rtk \0 ls'; exit 0", "fail_open", "bad_reply"),
        ('echo "$2"; exit 0', "passthrough", ""),
        ("exit 1", "passthrough", ""),
        ("echo 'not allowed'; exit 2", "denied", ""),
    ],
)
def test_the_original_runs_once_whatever_rtk_does(home, project, tmp_path, rewrite, outcome, cause):
    path = faulty_rtk(tmp_path / "bin", rewrite) if rewrite else os.defpath
    done = cli("run", "-c", ONCE, cwd=project, PATH=path)
    assert (done.stdout, done.stderr) == (PLAIN_LISTING, "")
    assert (project / "count").read_text() == "ran\n"
    [call] = calls(home)
    assert (call.outcome, call.cause, call.ran, call.inferred) == (outcome, cause, ONCE, False)
    assert call.output.bytes == len(PLAIN_LISTING)
    assert cause != "timeout" or call.rewrite_us >= 2_000_000


@pytest.mark.parametrize("status", [0, 3])
def test_a_rewrite_runs_in_place_of_the_original(home, project, tmp_path, status):
    path = faulty_rtk(tmp_path / "bin", f"echo 'echo ran >> count; rtk ls src'; exit {status}")
    done = cli("run", "-c", ONCE, cwd=project, PATH=path)
    assert "cart.py  10B" in done.stdout
    assert (project / "count").read_text() == "ran\n"
    assert [call.outcome for call in calls(home)] == ["rewritten"]


def test_a_rewrite_that_cannot_start_falls_back(home, project, tmp_path):
    path = faulty_rtk(tmp_path / "bin", "echo /gone/rtk ls src; exit 3")
    assert cli("run", "--", "ls", "src", cwd=project, PATH=path).stdout == PLAIN_LISTING
    assert [(call.outcome, call.cause) for call in calls(home)] == [("fail_open", "bad_reply")]


def test_the_worker_counts_tokens_and_measures_the_raw_side(home, project, tokenizer):
    done = cli("run", "--agent", "zeroclaw", "--", "ls", "src", cwd=project)
    [measured] = eventually(lambda: measurements(home))
    [call] = calls(home)
    assert (call.agent, call.asked, call.ran) == ("zeroclaw", "ls src", "rtk ls src")
    assert call.directory == str(project)
    received = done.stdout + done.stderr
    assert (call.output.bytes, call.output.tokens) == (len(received), tokenizer.count(received))
    assert not call.output.estimated
    assert (measured.raw_bytes, measured.filtered_bytes) == (len(PLAIN_LISTING), len(done.stdout))
    assert b"cart.py" not in spooled_bytes(home)


def test_a_measurement_is_dropped_when_files_changed_in_between(home, project):
    with workers_held(home):
        cli("run", "--", "ls", "src", cwd=project)
        assert calls(home)[0].output.estimated  # so the caller did not wait for the worker
        (project / "src" / "discount.py").touch()
    eventually(lambda: counted(home))
    with workers_held(home):
        assert measurements(home) == []


def test_secrets_are_masked_and_the_spool_is_private(home):
    cli("run", "-c", "API_TOKEN=hunter2hunter2 true")
    assert [call.asked for call in eventually(lambda: counted(home))] == ["API_TOKEN=*** true"]
    spool = home / HOME_SPOOL
    with workers_held(home):
        assert b"hunter2" not in spooled_bytes(home)
        assert not any(path.stat().st_mode & 0o077 for path in [spool, *spool.rglob("*")])


def test_the_command_runs_though_nothing_can_be_recorded(home):
    (home / ".local").write_text("a file where the folder should be")
    done = cli("run", "-c", "echo fine; exit 5", status=5)
    assert (done.stdout, done.stderr) == ("fine\n", "")


def test_a_disk_with_no_room_leaves_no_half_event(home):
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *RUN, "--", "echo", "fine"]
    done = subprocess.run(limited, capture_output=True, env=os.environ | {"PATH": os.defpath}, check=True)
    assert (done.stdout, done.stderr) == (b"fine\n", b"")
    assert spooled_bytes(home) == b""


@pytest.mark.parametrize(
    ("variables", "agent", "session"),
    [
        ({}, "unattributed", ""),
        ({"ZEROCLAW_SESSION_ID": "s1"}, "zeroclaw", "s1"),
        ({"ZEROCLAW_SESSION_ID": "s1", "OPENCODE": "1"}, "unattributed", ""),
    ],
)
def test_the_agent_is_known_by_its_marker(home, variables, agent, session):
    cli("run", "true", **variables)
    assert [(call.agent, call.session) for call in calls(home)] == [(agent, session)]


def test_rarer_forms_go_through_the_full_parser(home):
    assert cli("run", "--agent=bot", "echo", "-c", "--help").stdout == "-c --help\n"
    assert calls(home)[0].agent == "bot"
    assert "-c STRING" in cli("run", "--help").stdout


@pytest.mark.parametrize(
    "arguments", [[], ["--"], [""], ["-c"], ["-c", "ls", "extra"], ["--agnet", "x", "ls"]]
)
def test_bad_arguments_run_nothing(home, arguments):
    assert "Error" in cli("run", *arguments, status=2).stderr
    assert calls(home) == []


def test_only_the_standard_library_is_loaded_before_the_caller_goes_on():
    report = cli("run", "--", "true", PYTHONPROFILEIMPORTTIME=1).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "rtk_ledger.capture.run" in loaded
    assert not loaded & {"typer", "msgspec", "tiktoken", "pydantic", "subprocess"}
