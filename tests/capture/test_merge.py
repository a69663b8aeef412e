"""An event that both a log and a capture saw is one call."""

import copy
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.accounting.captures import merge_captures, runs
from rtk_ledger.records import SECOND, Call, Output

_KEYS = itertools.count()


def call(asked, start, end, size, **fields):
    usual = {"agent": "zeroclaw", "key": str(next(_KEYS)), "call_id": "", "session": "", "thread": ""}
    usual |= {"project": "/p", "directory": "/p", "asked": asked, "output": Output(size, 1, size, size)}
    return Call(**(usual | {"time_us": int(start * SECOND), "ended_us": int(end * SECOND)} | fields))


def logged(asked, start=10, end=12, **fields):
    return call(asked, start, end, 100, **({"ran": None, "outcome": "not_installed"} | fields))


def captured(asked, start=10.5, end=11, **fields):
    usual = {"ran": f"rtk {asked}", "outcome": "rewritten", "captured": True, "rewrite_us": 7}
    return call(asked, start, end, 90, **(usual | fields))


def test_a_plugins_capture_joins_by_id():
    ids = {"agent": "hermes", "session": "s", "call_id": "c1"}
    log = logged("ls", **ids)
    [merged] = merge_captures([captured("ls", ran="ls", outcome="fail_open", cause="timeout", **ids), log])
    assert (merged.key, merged.time_us, merged.output, merged.captured) == (
        log.key,
        log.time_us,
        log.output,
        False,
    )
    assert (merged.ran, merged.outcome, merged.cause, merged.rewrite_us) == ("ls", "fail_open", "timeout", 7)


def test_an_id_from_another_session_joins_only_with_the_same_time_and_text():
    log = logged("ls", session="old", call_id="c1")
    assert len(merge_captures([log, captured("ls", session="new", call_id="c1")])) == 1
    assert len(merge_captures([log, captured("pwd", session="new", call_id="c1")])) == 2
    assert len(merge_captures([log, captured("ls", 50, 51, session="new", call_id="c1")])) == 2


def test_a_fault_in_the_log_outranks_an_inference():
    log = logged("ls", call_id="c1", ran="ls", outcome="fail_open", cause="crash")
    guess = captured("ls", call_id="c1", ran="ls", outcome="fail_open", cause="unknown", inferred=True)
    assert [(each.cause, each.inferred) for each in merge_captures([log, guess])] == [("crash", False)]


@pytest.mark.parametrize(
    ("line", "command", "asked", "ran"),
    [
        ("rtk-ledger run -- git status", "git status", "git status", "rtk git status"),
        ('/bin/rtk-ledger run --agent zeroclaw -c "ls a"', "ls a", "ls a", "rtk ls a"),
        ('uv run rtk-ledger run grep "é b" f', "grep 'é b' f", "grep 'é b' f", "rtk grep 'é b' f"),
        ("cd a && rtk-ledger run -- ls | wc", "ls", "cd a && ls | wc", "cd a && rtk ls | wc"),
        ("rtk-ledger run -c 'ls; pwd' > f", "ls; pwd", "(ls; pwd) > f", "(rtk ls; pwd) > f"),
        ("rtk-ledger run -- ls *.py", "ls a.py b.py", "ls a.py b.py", "rtk ls a.py b.py"),
        ("git status", "git status", "git status", "rtk git status"),
    ],
)
def test_a_run_joins_by_time_and_text(line, command, asked, ran):
    log = logged(line)
    [merged] = merge_captures([log, captured(command)])
    assert (merged.asked, merged.ran, merged.outcome, merged.inferred) == (asked, ran, "rewritten", False)
    assert (merged.key, merged.output) == (log.key, log.output)


def test_one_call_holds_several_runs_and_shows_their_fault():
    log = logged("rtk-ledger run -- ls && rtk-ledger run -- git diff")
    failed = captured("git diff", 11, 11.5, ran="git diff", outcome="fail_open", cause="crash")
    [merged] = merge_captures([log, captured("ls"), failed])
    assert (merged.ran, merged.outcome, merged.cause) == ("rtk ls && git diff", "fail_open", "crash")
    assert merged.rewrite_us == 14


@pytest.mark.parametrize("logs", [[], [logged("rtk-ledger run -- ls")]])
def test_a_run_inside_a_run_is_one_call(logs):
    line = "rtk-ledger run -- ls"
    outer = captured(line, 10.2, 11.5, ran=line, outcome="passthrough")
    [merged] = merge_captures([*logs, outer, captured("ls")])
    assert (merged.asked, merged.ran, merged.outcome, merged.opaque) == ("ls", "rtk ls", "rewritten", False)


def test_a_run_inside_a_script_is_not_counted_beside_the_script():
    [merged] = merge_captures([logged("./check.sh"), captured("git status")])
    assert (merged.asked, merged.opaque, merged.inferred) == ("./check.sh", True, True)


@pytest.mark.parametrize("make", [logged, captured])
def test_a_run_inside_a_quoted_line_needs_no_agent_to_join(make):
    outer = make("sh -c 'rtk-ledger run -- git status'", 10, 12, agent="codex")
    inner, other = (captured(each, agent="unattributed") for each in ("git status", "git diff"))
    assert [each.key for each in merge_captures([outer, inner, other])] == [outer.key, other.key]


@pytest.mark.parametrize(
    "log",
    [
        logged("git status", agent="claude-code"),
        logged("rtk-ledger run --agent other -- git status", agent="claude-code"),
        logged("rtk-ledger run -- git status", 20, 21),
        logged("rtk-ledger run -- git status", ran="", outcome="denied"),
    ],
)
def test_another_event_is_left_apart(log):
    capture = captured("git status")
    assert sorted(merge_captures([log, capture]), key=lambda each: each.captured) == [log, capture]


def test_a_tie_gives_each_call_one_run_and_says_that_it_is_inferred():
    twins = [logged("rtk-ledger run -- ls") for _ in range(2)]
    merged = merge_captures([*twins, captured("ls"), captured("ls")])
    assert [(each.ran, each.rewrite_us, each.inferred) for each in merged] == [("rtk ls", 7, True)] * 2


def test_quick_repeats_are_not_mixed_up():
    logs = [logged("rtk-ledger run -- ls", at / 10, at / 10 + 0.09) for at in range(100, 110)]
    seen = [captured("ls", at / 10 + 0.01, at / 10 + 0.08, rewrite_us=at) for at in range(100, 110)]
    assert [each.rewrite_us for each in merge_captures(logs + seen)] == list(range(100, 110))


def test_work_stays_linear_when_everything_overlaps(monkeypatch):
    tried, fit = itertools.count(), runs._fit
    monkeypatch.setattr(runs, "_fit", lambda *given: (next(tried), fit(*given))[1])
    merged = merge_captures([make("ls") for make in (logged, captured) for _ in range(1000)])
    assert len(merged) == 1000
    assert next(tried) < 200 * 1000


@st.composite
def any_call(draw):
    start, command = draw(st.integers(0, 4)), draw(st.sampled_from(["ls", "git log"]))
    fields = {
        "agent": draw(st.sampled_from(["hermes", "zeroclaw", "unattributed"])),
        "call_id": draw(st.sampled_from(["", "", "c1"])),
    }
    if draw(st.booleans()):
        return captured(command, start, start + 0.5, **fields)
    return logged(draw(st.sampled_from(["", "rtk-ledger run -- "])) + command, start, start + 2, **fields)


@given(st.data(), st.lists(any_call(), max_size=12))
def test_order_does_not_matter_and_every_capture_counts_once(data, given_calls):
    before = copy.deepcopy(given_calls)
    merged = merge_captures(given_calls)
    shuffled = merge_captures(data.draw(st.permutations(given_calls)))
    assert {each.key: each for each in shuffled} == {each.key: each for each in merged}
    assert given_calls == before
    logs = sorted(each.key for each in given_calls if not each.captured)
    assert sorted(each.key for each in merged if not each.captured) == logs
    assert sum(each.rewrite_us for each in merged) == sum(each.rewrite_us for each in given_calls)
