"""`audit` from end to end, with the real rtk."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest

from rtk_ledger.queries.audit import measurements
from rtk_ledger.settings import load_settings
from rtk_ledger.store.ledger import Ledger
from tests.live_session import LiveSession
from tests.projects import make_project, shell, snapshot
from tests.support import cli, exported, summary

# No `| head` here: in the session itself, rtk may not write its row before the pipe breaks.
GROWING = ["ls src", "git branch", "grep line README.md | tail -1"]
SCRIPT = [
    *GROWING,
    "git log",
    "git log -n 12",
    "git log | tail -3",
    "git status",
    "git diff",
    "git show",
    "ls -la",
    "find . -name '*.py'",
    "grep line README.md",
    "grep -rn value src",
    "head -5 README.md",
    "cat src/part2.py",
    "wc -l README.md",
    "cd src && git status && ls",
    "cd src; git log -n 3",
]


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop")


@pytest.fixture
def session(home, project):
    return LiveSession(home, project)


def by_command():
    return {entry["command"]: entry for entry in exported()}


def history(home):
    return closing(sqlite3.connect(home / ".local/share/rtk/history.db", isolation_level=None))


def test_audit_finds_the_true_saving_of_a_session(session, home, tokenizer):
    received = {command: session.bash(command) for command in SCRIPT}
    raw = {command: session.plain(command) for command in SCRIPT}
    cli("import")
    estimate, claim = by_command()["git log"], summary()["claimed_tokens"]
    untouched = snapshot(session.project)

    cli("audit", "--yes")

    entries, total = by_command(), summary()
    assert {entry["evidence"] for entry in exported()} == {"measured"}
    for command in [*GROWING, "git log"]:
        sizes = int(entries[command]["before_bytes"]), int(entries[command]["after_bytes"])
        assert sizes == (len(raw[command].encode()), len(received[command].encode()))
    for command in GROWING:
        assert int(entries[command]["saved_tokens"]) < 0 <= int(entries[command]["claimed_tokens"])
    assert int(entries["git log"]["saved_tokens"]) > 2 * int(estimate["saved_tokens"]) > 0
    true_tokens = sum(tokenizer.count(raw[each]) - tokenizer.count(received[each]) for each in SCRIPT)
    true_bytes = sum(len(raw[each].encode()) - len(received[each].encode()) for each in SCRIPT)
    assert total["saved_tokens"] == pytest.approx(true_tokens, rel=0.02)
    assert total["saved_bytes"] == pytest.approx(true_bytes, rel=0.02)
    assert claim + sum(step["tokens"] for step in total["bridge"]) == total["saved_tokens"]
    assert snapshot(session.project) == untouched
    with history(home) as database:
        assert database.execute("SELECT count(*) FROM commands").fetchone() == (total["entries"],)
    found = json.loads(cli("regressions", "--format", "json").stdout)
    assert {"ls", "git branch", "grep"} <= {family["family"] for family in found["families"]}
    assert {family["rtk_version"] for family in found["families"]} == {"1.1.0"}
    assert sorted(found["fix"]["families"]) == ["git branch", "ls"]


def test_a_measurement_of_changed_files_is_only_evidence(session):
    session.bash("find . -name '*.py'")
    shell("touch src/new{1..9}.py", session.project)
    cli("audit", "--yes")
    assert [entry["evidence"] for entry in exported()] == ["unproven"]
    with Ledger(load_settings().db, ZoneInfo("UTC")) as ledger:
        [evidence] = measurements(ledger, "find")
        assert measurements(ledger, "git log") == []
    assert evidence.raw_bytes == len(shell("find . -name '*.py'", session.project))
    assert evidence.saved_bytes == evidence.raw_bytes - evidence.filtered_bytes


def test_a_measurement_is_not_given_to_another_pipeline_or_directory(session):
    shutil.copytree(session.project / "src", session.project / "copy")
    for command in ("cd src && ls", "cd copy && ls", "cd src && ls"):
        session.bash(command)
    cli("audit", "--yes", "--limit", 1)
    assert [entry["evidence"] for entry in exported()] == ["measured", "derived", "measured"]
    for command in ("git log -n 20 | tail -2", "rtk git log -n 20 > ../log.txt", "rtk git log -n 20"):
        session.bash(command)
    cli("audit", session.project, "--yes")
    assert [entry["evidence"] for entry in exported()[3:]] == ["unproven", "unproven", "measured"]


def test_unproven_commands_go_first_and_a_second_audit_moves_on(session):
    for command in ("git status", "git status", "git status", "git diff", "git log | tail -3"):
        session.bash(command)
    for expected in ("git log | tail -3", "git status", "git diff"):
        assert f"  {expected}  " in cli("audit", "--yes", "--limit", 1).stdout


def test_what_writes_is_never_run_again(session):
    for command in ("git branch topic", "find . -name '*.py' -exec touch tripped ';'", "rtk ls > tripped"):
        session.bash(command)
    session.bash("touch tripped && git status")
    shell("git branch -D topic && rm tripped", session.project)
    untouched = snapshot(session.project)
    printed = cli("audit", "--yes").stdout
    assert snapshot(session.project) == untouched
    for reason in ("git branch with an argument may write", "a redirection", "(1 command)"):
        assert reason in printed


def test_history_alone_is_measured_unless_it_may_stand_for_another_command(project):
    shell("rtk ls src; rtk git log; rtk read README.md --head-lines 5", project)
    assert "may have been head" in cli("audit", "--yes").stdout
    entries = by_command()
    assert [entry["evidence"] for entry in entries.values()] == ["measured", "measured", "unproven"]
    assert int(entries["ls src"]["before_bytes"]) == len(shell("ls src", project))


def test_an_old_historys_listing_is_never_taken_for_ls_la(project, home):
    shell("rtk ls -la", project)
    with history(home) as database:
        database.execute("DROP TABLE hook_decisions")  # which is how a 0.x history is known
    assert "stores every listing as ls -la" in cli("audit", "--yes").stdout
    cli("audit", project, "--yes")
    assert [entry["evidence"] for entry in exported()] == ["unproven"]


def test_a_newcomer_gets_a_result_from_a_directory(project):
    assert "rtk-ledger audit ." in cli("audit", "--yes").stdout
    printed = cli("audit", ".", stdin=b"y\n", cwd=project).stdout
    [row] = [line.split() for line in printed.splitlines() if line.endswith("ls src  (grew)")]
    assert row[:2] == [str(len(shell(command, project))) for command in ("ls src", "rtk ls src")]
    assert "Skipped" not in printed


@pytest.mark.parametrize("answer", [b"n\n", b"\n", b""])
def test_nothing_runs_without_a_yes(answer, project, tmp_path):
    (tmp_path / "rtk").write_text(f"#!/bin/sh\n: > {tmp_path}/tripped\n")
    (tmp_path / "rtk").chmod(0o755)
    done = cli("audit", project, stdin=answer, status=1, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert "git status" in done.stdout
    assert not (tmp_path / "tripped").exists()


def test_bad_input_and_a_missing_rtk_are_explained(project, tmp_path):
    assert "is not a folder" in cli("audit", tmp_path / "gone", status=2).stderr
    assert "--limit" in cli("audit", "--limit", 0, status=2).stderr
    assert "rtk is not on PATH" in cli("audit", project, "--yes", status=1, PATH=tmp_path).stdout


def test_names_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "odd\x1b[2J" / "a\x1b[31m").mkdir(parents=True)
    printed = cli("audit", tmp_path / "odd\x1b[2J", "--yes").stdout
    assert "\x1b" not in printed
    assert r"ls 'a\x1b[31m'" in printed
