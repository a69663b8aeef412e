"""What several records tell of one call stays under one host, or it would be counted under each."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtk_ledger.ingest import importer as importer_module
from rtk_ledger.ingest.importer import Importer
from rtk_ledger.ingest.writer import Labels, record_facts
from rtk_ledger.records import DAY, MINUTE, SECOND, Call, Output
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
    assert "--home" in importer(ledger, host="desk").file(History(home).path).advice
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
