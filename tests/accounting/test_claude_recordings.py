"""Claude Code's recordings. The client and rtk were real; the model was a script."""

from collections import Counter
from functools import cache

import pytest
from sqlalchemy import func, select

from rtk_ledger.store.tables import usage_totals
from tests.builders import entries, fresh_entries, import_home, pick
from tests.support import RECORDINGS, truth

FOLDER = RECORDINGS / "claude-code"
SCENARIOS = sorted(path.name for path in FOLDER.iterdir())


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    return cache(lambda name: fresh_entries(FOLDER / name / "home", tmp_path_factory.mktemp("ledgers")))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_call_counts_once_with_its_exact_bytes_and_all_usage(scenario, ledger):
    import_home(ledger, FOLDER / scenario / "home")
    true = truth(f"claude-code/{scenario}")
    calls = {call["id"]: call["model_bytes"] for call in true["calls"] if call["tool"] == "shell"}
    received, counted = Counter(), Counter()
    for entry in entries(ledger):
        received[entry.call_id] += entry.after_bytes
        counted[entry.call_id] += entry.calls
    assert received == calls
    assert set(counted.values()) == {1}
    logs = "".join(path.read_text() for path in (FOLDER / scenario).rglob("*.jsonl"))
    # The request that compacts a context has no line in the transcript.
    sent = [usage["output_tokens"] for usage in true["usage_sent"] if usage["id"] in logs]
    with ledger.read() as connection:
        held = select(func.sum(usage_totals.c.responses), func.sum(usage_totals.c.output_tokens))
        assert tuple(connection.execute(held).one()) == (len(sent), sum(sent))


@pytest.mark.parametrize("scenario", ["rtk-1.1.0", "rtk-0.45.0"])
@pytest.mark.parametrize(("unit", "tolerance"), [("bytes", 0.10), ("tokens", 0.15)])
def test_the_net_loss_is_near_the_truth(scenario, unit, tolerance, imported):
    before, after = (sum(pick(imported(scenario), f"{side}_{unit}")) for side in ("before", "after"))
    without_rtk = sum(pick(imported("no-rtk"), f"after_{unit}"))
    assert before - after == pytest.approx(without_rtk - after, rel=tolerance)
    assert before - after < 0 < sum(pick(imported(scenario), "claimed_tokens"))


def test_the_regressions(imported):
    assert {entry.command: entry.regression for entry in imported("rtk-1.1.0") if entry.regression} == {
        "ls tiny": "tiny",
        "ls src": "tiny",
        "ls": "tiny",
        "grep -rn price src": "agent_limit",
        "rg -n adjustment src": "agent_limit",
    }


def test_each_fault_has_its_cause(imported):
    assert pick(
        [entry for entry in imported("rtk-crash-hang") if entry.cause], "command", "outcome", "cause"
    ) == [
        ("git diff", "fail_open", "crash"),
        ("git log", "fail_open", "timeout"),
        ("ls -la", "fail_open", "crash"),
        ("ls tiny", "fail_open", "bad_reply"),
        ("cat README.md", "blocked", "crash"),
        ("wc -l src/cart.py", "fail_open", "bad_reply"),
    ]


@pytest.mark.parametrize("scenario", ["rtk-0.28.2", "rtk-0.36.0"])
def test_an_old_release_falls_back_on_a_recursive_search(scenario, imported):
    faults = [entry for entry in imported(scenario) if entry.cause]
    assert pick(faults, "command", "cause", "saved_tokens") == [("grep -rn price src", "parse_fallback", 0)]


@pytest.mark.parametrize("scenario", ["rtk-0.28.2", "rtk-0.36.0", "rtk-0.45.0", "rtk-1.1.0"])
def test_a_diff_has_its_true_size_in_every_release(scenario, imported):
    [true] = [call for call in truth(f"claude-code/{scenario}")["calls"] if call["asked"] == ["git diff"]]
    [entry] = [entry for entry in imported(scenario) if entry.command == "git diff"]
    assert entry.before_bytes == pytest.approx(true["plain_bytes"], abs=8)


@pytest.mark.parametrize("scenario", ["permissions", "permissions-no-rtk"])
def test_a_refused_command_is_denied_and_saves_nothing(scenario, imported):
    refused = {call["id"]: 0 for call in truth(f"claude-code/{scenario}")["calls"] if not call["ran"]}
    denied = [entry for entry in imported(scenario) if entry.outcome == "denied"]
    assert dict(pick(denied, "call_id", "saved_tokens")) == refused != {}


def test_a_fork_keeps_only_its_own_call_and_a_compaction_ends_the_reading(imported):
    found = imported("compact-resume")
    assert list(Counter(pick(found, "session")).values()) == [4, 1]
    assert pick(found, "reads") == [3, 2, 1, 1, 1]
