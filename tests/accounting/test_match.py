import pytest

from rtk_ledger.ingest.writer import record_facts
from rtk_ledger.records import MINUTE, SECOND, Measurement
from tests.builders import (
    NOON,
    PROJECT,
    History,
    Transcript,
    entries,
    fresh_entries,
    import_home,
    pick,
    stamp,
)


@pytest.fixture
def history(home):
    return History(home)


@pytest.fixture
def log(home):
    return Transcript(home)


@pytest.fixture
def booked(home):
    return lambda *names: pick(fresh_entries(home, home / "ledgers"), *names)


def test_calls_at_once_are_told_apart_by_text_directory_and_size(home, log, history, booked):
    log.call("git diff", "x" * 40)
    log.call("git status", "x" * 80)
    log.call("git status", "x" * 200)
    Transcript(home, "web", "/home/dev/web").call("git status", "x" * 80)
    history.run("git status", (400, 20), NOON + 1, "/home/dev/web")
    history.run("git status", (300, 50), NOON + 2)
    history.run("git status", (200, 20), NOON + 3)
    history.run("git diff", (100, 10), NOON + 4)
    assert booked("call_id", "rtk_input") == [
        ("session-1", 100),
        ("session-2", 200),
        ("session-3", 300),
        ("web-1", 400),
    ]


def test_a_tie_is_not_guessed_and_counts_only_its_claim(log, history, booked):
    log.call()
    log.call()
    history.run()
    assert booked("agent", "basis", "calls", "saved_tokens", "claimed_tokens") == [
        ("claude-code", "tie", 1, 0, 0),
        ("claude-code", "tie", 1, 0, 0),
        ("unattributed", "tie", 0, 0, 80),
    ]


def test_a_call_with_several_runs_counts_once_and_sums_to_its_output(log, history, booked):
    log.call("git status && cd src && make", "x" * 121, "rtk git status && cd src && rtk make")
    history.run("git status", (100, 20), NOON + 1)
    history.run("make", (50, 10), NOON + 2, "/home/dev/shop/src")
    assert booked("family", "calls", "after_bytes") == [("git status", 1, 80), ("make", 0, 41)]


def test_a_call_whose_runs_are_all_measured_is_split_by_their_exact_sizes(ledger, home, log, history):
    log.call("git status; git diff", "x" * 13, "rtk git status; rtk git diff")
    for number, (command, printed) in enumerate([("git status", 5), ("git diff", 8)], 1):
        history.run(command, (10, 2), NOON + number)
        record_facts(ledger, "laptop", [Measurement(NOON, PROJECT, command, 10, 2, 8, 40, 10, printed, 2)])
    import_home(ledger, home)
    assert pick(entries(ledger), "evidence", "before_bytes", "after_bytes") == [
        ("measured", 40, 5),
        ("measured", 40, 8),
    ]


def test_a_subcommand_that_the_release_lacks_is_one_blocked_call(home, log, booked):
    log.call("rtk bypass ls", "[rtk: No such file or directory]", ran="")
    History(home, legacy=True).insert("parse_failures", (stamp(NOON + 1), "bypass ls", "", 0))
    assert booked("agent", "outcome", "calls") == [("claude-code", "blocked", 1)]


def test_a_loop_claims_a_row_for_each_round(log, history, booked):
    log.call("for n in 1 2 3; do rtk git status; done", ran="")
    history.runs(3, apart=1)
    assert booked("outcome", "calls") == [("direct", 1), ("direct", 0), ("direct", 0)]


def test_a_background_call_claims_its_late_row_and_gets_no_credit(log, history, booked):
    log.call("cargo test", run_in_background=True)
    history.run("cargo test", at=NOON + 20 * MINUTE)
    assert booked("agent", "evidence", "saved_tokens", "claimed_tokens") == [
        ("claude-code", "unproven", 0, 80)
    ]


def test_a_row_outside_the_call_is_not_its_own(log, history, booked):
    log.call()
    history.run(at=NOON + 9 * SECOND)
    assert booked("agent", "evidence") == [("claude-code", "unmeasured"), ("unattributed", "reported")]


def test_a_hook_decision_stands_in_for_a_deleted_transcript(history, booked):
    history.decision("toolu_1")
    history.run()
    history.decision("toolu_2", "git push", "deny", NOON + MINUTE)
    assert booked("agent", "call_id", "outcome", "saved_tokens", "observed") == [
        ("claude-code", "toolu_1", "rewritten", 80, 0),
        ("claude-code", "toolu_2", "denied", 0, 0),
    ]


def test_hundreds_of_equal_calls_at_once_each_get_a_row(log, history, booked):
    for _ in range(200):
        log.call()
    history.runs(200, apart=1)
    assert booked("agent", "claimed_tokens") == [("claude-code", 80)] * 200
