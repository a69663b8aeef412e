"""What several records tell of one call stays under one host, or it would be counted under each."""

import io
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtk_ledger.ingest import importer as importer_module
from rtk_ledger.ingest.importer import Importer
from rtk_ledger.ingest.writer import Labels, record_facts
from rtk_ledger.records import DAY, MINUTE, SECOND, Call, Measurement, Output
from rtk_ledger.sources.base import Home
from tests.builders import NOON, PROJECT, History, Transcript, entries, import_home, importer, pick
from tests.ingest.test_properties import emptied

FIGURES = "host", "agent", "calls", "rtk_rows"
OTHER = ("laptop", "claude-code", 1, 1)


@pytest.fixture
def mixed(ledger, tmp_path):
    """Another home under the same name, so that the host cannot simply be renamed."""
    Transcript(other := tmp_path / "other", "other").call(at=NOON - MINUTE)
    History(other).run(at=NOON - MINUTE + SECOND)
    import_home(ledger, other)


def import_as(ledger, home, host):
    """As when the machine's name has changed, with no --host."""
    return Importer(ledger, Labels(host)).home(Home(home))


@pytest.mark.parametrize("at", [NOON, NOON + DAY // 2 - 1000], ids=["noon", "over midnight"])
@pytest.mark.parametrize("gone", [".claude", ".local"])
def test_what_no_file_holds_any_more_follows_the_rest_of_its_call(gone, at, mixed, ledger, home):
    History(home).decision(Transcript(home).call(at=at), at=at)
    History(home).run(at=at + SECOND)
    import_home(ledger, home)
    shutil.rmtree(home / gone)
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), *FIGURES) == [OTHER, ("desk", "claude-code", 1, 1)]


def test_a_deleted_session_follows_whole(mixed, ledger, home):
    log = Transcript(home)
    for command, at in (("git status", NOON), ("git diff", NOON + 3 * DAY)):
        log.call(command, at=at)
        History(home).run(command, at=at + SECOND)
    log.call("pwd", ran="", at=NOON + 5 * DAY)
    import_home(ledger, home)
    before = pick(entries(ledger), "command", "saved_tokens", "reads", "calls")
    shutil.rmtree(home / ".claude")
    History(home).sql("DELETE FROM commands WHERE id = 1")
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), "command", "saved_tokens", "reads", "calls") == before
    assert pick(entries(ledger), "host") == ["laptop", "desk", "desk", "desk"]


@pytest.mark.parametrize("by_id", [True, False], ids=["plugin", "run"])
def test_a_drained_capture_follows_its_call(by_id, mixed, ledger, home):
    call_id = Transcript(home).call("pwd", ran="") * by_id
    when, where = (NOON, NOON + SECOND), (PROJECT, PROJECT)
    seen = "pwd", "pwd", "passthrough", Output(4, 1, 4, 4)
    record_facts(
        ledger, "laptop", [Call("claude-code", "k", call_id, "", "", *when, *where, *seen, captured=True)]
    )
    import_home(ledger, home)
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), *FIGURES) == [OTHER, ("desk", "claude-code", 1, 0)]


def test_the_same_command_at_the_same_time_on_another_machine_is_not_taken_along(mixed, ledger, home):
    Transcript(home).call(at=NOON - MINUTE)
    History(home).run(tokens=(300, 20), at=NOON - MINUTE + SECOND)
    import_home(ledger, home)
    import_home(ledger, home, host="desk")
    assert sorted(pick(entries(ledger), "host", "calls", "claimed_tokens")) == [
        ("desk", 1, 280),
        ("laptop", 1, 80),
    ]


def test_a_log_read_under_a_new_name_joins_the_rows_read_under_the_old(ledger, home):
    History(home).run()
    import_home(ledger, home)
    Transcript(home).call()
    import_as(ledger, home, "desk")
    assert pick(entries(ledger), *FIGURES) == [OTHER]


def test_a_history_alone_does_not_part_rows_from_their_calls(ledger, home):
    Transcript(home).call()
    History(home).run()
    import_home(ledger, home)
    before = entries(ledger)
    advice = importer(ledger, host="desk").file(History(home).path).advice
    assert "laptop" in advice
    assert "--home" in advice
    assert entries(ledger) == before
    assert len(before) == 1
    assert pick(entries(ledger), *FIGURES) == [OTHER]


def test_the_next_import_finishes_a_move_that_was_cut_short(mixed, ledger, home, monkeypatch):
    Transcript(home).call()
    History(home).run()
    import_home(ledger, home)
    shutil.rmtree(home / ".claude")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(importer_module, "reunite", lambda _: 1 / 0)
        import_home(ledger, home, host="desk")
    import_home(ledger, Path(home, "empty"))
    assert pick(entries(ledger), *FIGURES) == [OTHER, ("desk", "claude-code", 1, 1)]


def test_a_tie_takes_no_other_machines_session_along(ledger, home, tmp_path):
    Transcript(tmp_path / "other", "other").call()
    Transcript(home).call()
    History(home).run()
    for each in (home, tmp_path / "other"):
        import_home(ledger, each)
    import_home(ledger, home, host="desk")
    assert sorted(pick(entries(ledger), "host", "session", "rtk_rows")) == [
        ("desk", "session", 1),
        ("laptop", "other", 0),
    ]


def test_only_what_was_read_again_draws_anything_after_it(ledger, home, tmp_path):
    Transcript(tmp_path / "rowless", "rowless").call()
    import_home(ledger, tmp_path / "rowless", host="desk")
    History(tmp_path / "unlogged").run()
    Transcript(home).call("pwd", ran="", at=NOON + 9 * MINUTE)
    for each in (home, tmp_path / "unlogged"):
        import_home(ledger, each)
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), "host", "rtk_rows") == [("desk", 0), ("laptop", 1), ("desk", 0)]


@pytest.mark.parametrize("later", [-1, 1])
def test_twin_jobs_of_two_machines_stay_two_calls_when_one_log_is_gone(later, mixed, ledger, home, tmp_path):
    Transcript(tmp_path / "other", "other").ask("pwd", NOON + DAY, "last")
    Transcript(tmp_path / "other", "other").answer("last", "/", NOON + DAY)
    Transcript(home).call(at=NOON - MINUTE)
    History(home).run(at=NOON - MINUTE + SECOND + later)
    for each in (home, tmp_path / "other"):
        import_home(ledger, each)
    shutil.rmtree(home / ".claude")
    import_home(ledger, home, host="desk")
    found = sorted(pick(entries(ledger), "host", "command", "rtk_rows"))
    assert found == [("desk", "git status", 1), ("laptop", "git status", 1), ("laptop", "pwd", 0)]


def test_a_measurement_and_a_saved_claim_follow_their_rows(mixed, ledger, home):
    History(home).run(at=NOON + DAY)
    import_home(ledger, home)
    record_facts(ledger, "laptop", [Measurement(NOON, PROJECT, "git status", 100, 20, 80, 900, 300, 79, 20)])
    gain = b"date,commands,input_tokens,output_tokens,saved_tokens\n2027-01-05,1,100,20,80"
    importer(ledger).gain(io.BytesIO(gain), "")
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), "host", "evidence", "saved_tokens", "claimed_tokens") == [
        (host, "measured", 280, 80) for host in ("laptop", "desk")
    ]


def test_naming_the_host_moves_what_was_already_read_under_that_name(ledger, home):
    Transcript(home).call()
    History(home).run()
    import_home(ledger, home)
    import_as(ledger, home, "desk")
    assert pick(entries(ledger), "host") == ["laptop"]
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), "host") == ["desk"]
    assert not import_home(ledger, home, host="desk").read


def test_a_call_that_is_under_way_when_the_name_changes_counts_once(ledger, home):
    log, began = Transcript(home), time.time_ns() // 1000 - MINUTE
    log.rewrite(call_id := log.ask("git status", began), "rtk git status", began)
    History(home).run(at=began + SECOND)
    import_home(ledger, home)
    import_as(ledger, home, "desk")
    log.answer(call_id, "clean", began + 2 * SECOND)
    import_as(ledger, home, "desk")
    assert pick(entries(ledger), *FIGURES) == [OTHER]


STEPS = st.tuples(
    st.sampled_from("xy"),
    st.sampled_from(["call", "call", "import", "name", "name", "history", ".claude", ".local"]),
    st.sampled_from(["laptop", "desk", "vps"]),
)


@settings(max_examples=30)
@given(steps=st.lists(STEPS, min_size=6, max_size=16))
def test_no_naming_of_hosts_and_no_deleting_of_files_doubles_a_call(steps, ledger):
    with emptied(ledger) as folder:
        made = 0
        for number, (name, step, host) in enumerate(steps):
            home, at = folder / name, NOON + number * DAY // 5
            if step == "call":
                made += 1
                History(home).decision(Transcript(home, f"{name}{number}").call(at=at), at=at)
                History(home).run(at=at + SECOND)
            if step.startswith("."):
                shutil.rmtree(home / step, ignore_errors=True)
            elif step == "history":
                importer(ledger, host=host).file(History(home).path)
            elif step == "name":
                import_home(ledger, home, host=host)
            else:
                import_as(ledger, home, host)
            assert pick(entries(ledger), "calls", "rtk_rows", "evidence") == [(1, 1, "estimated")] * made
