import shutil
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import tiktoken
from sqlalchemy import select

from rtk_ledger.capture.event import Observation
from rtk_ledger.capture.spool import HOME_SPOOL
from rtk_ledger.ingest import importer as importer_module
from rtk_ledger.ingest import reading
from rtk_ledger.ingest.importer import Importer
from rtk_ledger.ingest.writer import Labels
from rtk_ledger.records import DAY, SECOND
from rtk_ledger.sources.base import Home
from rtk_ledger.sources.registry import SOURCES
from rtk_ledger.store.tables import metadata
from rtk_ledger.text.tokens import Tokenizer
from tests.builders import (
    NOON,
    History,
    Transcript,
    entries,
    fresh_entries,
    import_home,
    importer,
    pick,
    stamp,
)
from tests.support import RECORDINGS, cli, exported

RECORDED = RECORDINGS / "claude-code/rtk-1.1.0/home"


def test_unchanged_files_are_not_read_again(ledger):
    assert import_home(ledger, RECORDED).read.total() == 3
    again = import_home(ledger, RECORDED)
    assert (again.files.total(), again.read.total(), again.new.total()) == (3, 0, 0)


def test_progress_is_reported_and_reaches_the_end(ledger):
    told = []
    Importer(ledger, Labels("laptop"), lambda *step: told.append(step)).home(Home(RECORDED))
    assert {doing for doing, _ in told} == {"Reading Claude Code", "Reading rtk history", "Accounting"}
    assert all(0 <= share <= 1 for _, share in told)
    assert told[-1] == ("Accounting", 1)


def test_a_copy_doubles_nothing_and_deleting_it_loses_nothing(ledger, tmp_path):
    copy = shutil.copytree(RECORDED, tmp_path / "copy")
    import_home(ledger, copy)
    held = entries(ledger)
    import_home(ledger, RECORDED)
    shutil.rmtree(copy / ".claude")
    import_home(ledger, copy)
    assert entries(ledger) == held


def test_a_fork_read_before_its_origin_gives_the_same(ledger, tmp_path):
    recorded = RECORDINGS / "claude-code/compact-resume/home"
    copy = shutil.copytree(recorded, tmp_path / "copy")
    next(copy.rglob("9f96*.jsonl")).unlink()
    import_home(ledger, copy)
    import_home(ledger, recorded)
    assert entries(ledger) == fresh_entries(recorded, tmp_path / "ledgers")


def test_naming_a_host_moves_the_evidence_each_time(ledger):
    import_home(ledger, RECORDED)
    count = len(entries(ledger))
    for host in ("desk", "laptop", "desk"):
        import_home(ledger, RECORDED, host=host)
        assert pick(entries(ledger), "host") == [host] * count
    import_home(ledger, RECORDED)
    assert pick(entries(ledger), "host") == ["desk"] * count


def test_a_label_is_kept_for_later_rows_and_spares_claimed_ones(ledger, home):
    history = History(home)
    Transcript(home).call()
    history.run()
    history.run(at=NOON + 8 * SECOND)
    import_home(ledger, home)
    import_home(ledger, home, agent="cursor")
    history.run(at=NOON + 9 * SECOND)
    import_home(ledger, home)
    assert pick(entries(ledger), "agent") == ["claude-code", "cursor", "cursor"]


def test_no_secret_reaches_any_table(ledger, home):
    command = "curl -H 'Authorization: Bearer hunter2hunter2' https://bob:hunter2@example.com"
    history = History(home)
    history.decision(Transcript(home).call(command, "hunter2"), command)
    history.run(command.replace("'", ""))
    history.insert("parse_failures", (stamp(NOON), "tool --token hunter2", "unexpected hunter2", 0))
    import_home(ledger, home)
    with ledger.read() as connection:
        held = repr([connection.execute(select(table)).all() for table in metadata.tables.values()])
    assert "hunter2" not in held
    assert pick(entries(ledger, family="curl"), "agent", "claimed_tokens") == [("claude-code", 80)]


@pytest.mark.parametrize("hangs", [False, True])
def test_with_no_vocabulary_tokens_are_estimated_and_counted_later(hangs, ledger, tmp_path, monkeypatch):
    counted = fresh_entries(RECORDED, tmp_path / "ledgers")
    released = threading.Event()

    def download(_):
        released.wait(60 * hangs)
        raise OSError("no network")

    with monkeypatch.context() as patch:
        patch.setattr(tiktoken, "get_encoding", download)
        patch.setattr(importer_module, "Tokenizer", partial(Tokenizer, load_seconds=0.05))
        result = import_home(ledger, RECORDED)
        released.set()
    assert result.problems == []
    assert "TIKTOKEN_CACHE_DIR" in result.advice
    assert pick(entries(ledger), "after_bytes", "tokens_estimated") == [
        (each.after_bytes, 1) for each in counted
    ]
    assert import_home(ledger, RECORDED).advice == ""
    assert entries(ledger) == counted


def test_worker_processes_give_the_same_entries(ledger, tmp_path, monkeypatch):
    alone = fresh_entries(RECORDED, tmp_path / "ledgers")
    monkeypatch.setattr(reading, "_PARALLEL_BYTES", 0)
    monkeypatch.setattr(reading, "_TASK_BYTES", 1)
    import_home(ledger, RECORDED)
    assert entries(ledger) == alone


@pytest.mark.parametrize(
    ("spoil", "problems"),
    [
        (lambda data: b"", 0),
        (lambda data: b"not a database" * 100, 1),
        (lambda data: data[:6000], 1),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), 1),
    ],
    ids=["empty", "foreign", "truncated", "corrupt"],
)
def test_a_broken_history_spares_the_logs_and_is_read_once_mended(spoil, problems, ledger, home):
    Transcript(home).call()
    history = History(home)
    history.run()
    whole = history.path.read_bytes()
    history.path.write_bytes(spoil(whole))
    for _ in range(2):
        assert [str(history.path) in each for each in import_home(ledger, home).problems] == [True] * problems
    assert pick(entries(ledger), "evidence") == ["unmeasured"]
    history.path.write_bytes(whole)
    import_home(ledger, home)
    assert pick(entries(ledger), "evidence") == ["estimated"]


def test_a_spool_that_an_import_stored_but_did_not_drain_is_drained_by_the_next(ledger, home, monkeypatch):
    call = Observation("bot", "echo hi")
    call.time_us -= 5 * DAY
    event = Path(call.record(str(home / HOME_SPOOL), 8, 8, 1))
    with monkeypatch.context() as patch:
        patch.setitem(SOURCES, "spool", replace(SOURCES["spool"], stored=None))
        import_home(ledger, home)
    assert event.exists()
    assert import_home(ledger, home).read.total() == 0
    assert not event.parent.exists()
    assert pick(entries(ledger), "command") == ["echo hi"]


def test_a_file_that_cannot_be_opened_is_a_problem(ledger, home):
    [problem] = importer(ledger).file(home / "gone.json").problems
    assert problem.startswith(f"{home / 'gone.json'}: ")


def test_the_command_names_a_broken_file_imports_the_rest_and_exits_1(home):
    assert str(home / ".claude/projects") in cli("import").stdout
    log = Transcript(home)
    log.call()
    log.path.with_name("broken.jsonl").symlink_to("nowhere")
    done = cli("import", "rtk", "gain", status=1)
    assert "broken.jsonl: No such file" in done.stderr
    assert "New: 1 agent call." in done.stdout
    assert cli("rebuild").stdout == "The ledger holds 1 entry.\n"
    assert [row["call_id"] for row in exported()] == ["session-1"]
