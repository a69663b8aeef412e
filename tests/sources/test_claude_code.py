import os

import pytest

from rtk_ledger.records import SECOND
from rtk_ledger.sources import jsonl
from tests.builders import NOON, History, Transcript, entries, import_home, pick


@pytest.fixture
def log(home):
    return Transcript(home)


def test_a_late_result_and_a_half_written_line_are_picked_up(ledger, home, log):
    log.call(output="é" * 50)
    History(home).run()
    whole = log.path.read_bytes()
    for length in (whole.index(b"\n") + 1, len(whole) - 40):
        log.path.write_bytes(whole[:length])
        assert import_home(ledger, home).problems == []
        assert pick(entries(ledger), "agent") == ["unattributed"]
    log.path.write_bytes(whole)
    import_home(ledger, home)
    assert pick(entries(ledger), "agent", "after_bytes", "claimed_tokens") == [("claude-code", 100, 80)]


@pytest.mark.parametrize(
    ("hook", "outcome", "cause"),
    [
        ({"type": "hook_non_blocking_error", "exitCode": 127}, "fail_open", "missing"),
        ({"type": "hook_non_blocking_error", "exitCode": 101}, "fail_open", "crash"),
        ({"type": "hook_cancelled", "timedOut": True}, "fail_open", "timeout"),
        ({"stdout": "{broken"}, "fail_open", "bad_reply"),
        ({"stderr": "[rtk] WARNING: rtk is not installed"}, "fail_open", "missing"),
        ({"type": "hook_non_blocking_error", "command": "lint-hook"}, "not_installed", ""),
    ],
)
def test_a_hooks_fault_has_its_cause(hook, outcome, cause, ledger, home, log):
    call_id = log.ask("git status")
    log.hook(call_id, **hook)
    log.answer(call_id, "clean")
    import_home(ledger, home)
    assert pick(entries(ledger), "outcome", "cause") == [(outcome, cause)]


def test_a_session_older_than_the_hook_is_seen_to_have_none(ledger, home, log):
    log.install_hook()
    log.call("pwd", ran="")
    import_home(ledger, home)
    assert pick(entries(ledger), "outcome") == ["passthrough"]
    log.call("git status", ran="", at=NOON + 9 * SECOND)
    import_home(ledger, home)
    assert pick(entries(ledger), "outcome") == ["not_installed"] * 2


def test_removing_the_hook_does_not_rewrite_the_past(ledger, home, log):
    log.install_hook()
    log.call("pwd", ran="")
    import_home(ledger, home)
    (home / ".claude/settings.json").unlink()
    log.line("system", NOON + 9 * SECOND)
    import_home(ledger, home)
    assert pick(entries(ledger), "outcome") == ["passthrough"]


def test_an_excluded_command_is_no_sign_of_a_missing_hook(ledger, home, log):
    log.install_hook()
    (home / ".config/rtk").mkdir(parents=True)
    (home / ".config/rtk/config.toml").write_text('[hooks]\nexclude_commands = ["ls"]')
    log.call("ls", ran="")
    import_home(ledger, home)
    assert pick(entries(ledger), "outcome") == ["passthrough"]


@pytest.mark.parametrize(("limit", "before"), [(100_000, 40_000), (-1, 2200), (10**30, 2200), ("a", 2200)])
def test_the_users_output_limit_applies_if_it_is_one(limit, before, ledger, home, log):
    log.install_hook(bashOutputMaxChars=limit)
    log.call("cargo test", "x" * 400)
    History(home).run("cargo test", (10_000, 100))
    import_home(ledger, home)
    assert pick(entries(ledger), "before_bytes") == [before]


@pytest.mark.parametrize(
    "line",
    [
        b"\xff\xfe not json",
        b"[]",
        b'{"a":' * 200_000,
        b'{"type": "assistant", "timestamp": "0001-01-01T00:00:00+23:00", "message": {}}',
        b'{"type": "assistant", "timestamp": "2027-01-04", "message": {"usage": {"input_tokens": 1e30}}}',
    ],
    ids=range(5),
)
def test_a_damaged_line_is_named_and_the_rest_read(line, ledger, home, log):
    log.call()
    log.append(line + b"\n")
    log.call(at=NOON + 9 * SECOND)
    [problem] = import_home(ledger, home).problems
    assert problem.startswith(f"{log.path}: skipped 1 damaged line (line 4")
    assert len(entries(ledger)) == 2


def test_carriage_returns_alone_are_not_taken_for_an_unfinished_line(ledger, home, log):
    log.call()
    log.path.write_bytes(log.path.read_bytes().replace(b"\n", b"\r"))
    [problem] = import_home(ledger, home).problems
    assert "convert the line ends" in problem


def test_broken_characters_lose_no_call(ledger, home):
    log = Transcript(home, project="/a\0b")
    log.line("system", NOON, cwd="/a")
    log.call("echo \ud83d \0", "\ud83d ¤", ran="")
    log.path.write_bytes(log.path.read_bytes().replace(b"\\u00a4", b"\xff"))
    assert import_home(ledger, home).problems == []
    assert pick(entries(ledger), "command", "after_bytes", "directory") == [("echo � �", 7, "/a�b")]


def test_a_line_of_100_megabytes_is_read_and_one_over_the_limit_is_skipped(ledger, home, log, monkeypatch):
    log.append(b'{"type": "image", "data": "' + b"A" * 10**8 + b'"}\n')
    log.call()
    assert import_home(ledger, home).problems == []
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 2**20)
    log.call(at=NOON + 9 * SECOND)
    [problem] = import_home(ledger, home).problems
    assert "longer than the limit" in problem
    assert len(entries(ledger)) == 2
    log.path.unlink()


def test_a_project_folder_that_may_not_be_listed_is_named(ledger, home, log, monkeypatch):
    scandir = os.scandir

    def refusing(path):
        # File modes do not hold back the superuser, who runs the tests in a container.
        if str(path) == str(log.path.parent):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    [problem] = import_home(ledger, home).problems
    assert problem.startswith(f"{log.path.parent}: ")
