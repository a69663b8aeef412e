"""The spool hands over each event exactly once."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rtk_ledger.capture.event import Observation, Rewrite
from rtk_ledger.capture.spool import HOME_SPOOL, append
from rtk_ledger.records import DAY
from rtk_ledger.sources.spool import SOURCE
from tests.capture.helpers import calls, facts, readings

WRITER = """
import sys
from rtk_ledger.capture.event import Observation
for number in range(400):
    Observation("bot", f"echo {sys.argv[2]} {number}").record(sys.argv[1], 4, 4, 1)
"""


def record(home, command="echo hi", days_ago=0, rewrite=None):
    call = Observation("bot", command)
    call.time_us -= days_ago * DAY
    call.rewrite = rewrite or call.rewrite
    return call, Path(call.record(str(home / HOME_SPOOL), 8, 8, 1))


def test_draining_while_writers_are_active_yields_each_event_once(home):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, home / HOME_SPOOL, name]) for name in "abc"]
    taken, writing = [], True
    while writing:
        writing = any(writer.poll() is None for writer in writers)
        for reading in readings(home):
            taken += [call.asked for call in facts(reading)]
            assert reading.problems == []
            SOURCE.stored(reading)
    assert sorted(taken) == sorted(f"echo {name} {number}" for name in "abc" for number in range(400))
    assert calls(home) == []


def test_an_event_that_arrives_after_the_reading_is_not_drained(home):
    record(home, "echo early")
    [reading] = readings(home)
    facts(reading)
    record(home, "echo late")
    SOURCE.stored(reading)
    assert [call.asked for call in calls(home)] == ["echo late"]


def test_an_import_that_died_before_its_commit_reads_the_same_again(home):
    record(home)
    assert len(first := calls(home)) == 1
    assert calls(home) == first


def test_what_could_not_be_deleted_is_not_read_again(home, monkeypatch):
    def read_only(*_, **__):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(os, "unlink", read_only)
    record(home, "echo one")
    [reading] = readings(home)
    facts(reading)
    SOURCE.stored(reading)
    record(home, "echo two")
    assert [call.asked for call in facts(reading)] == ["echo two"]
    monkeypatch.undo()
    assert len(calls(home)) == 2
    SOURCE.stored(reading)
    assert calls(home) == []


@pytest.mark.parametrize(("encoding", "estimated"), [("cl100k_base_offline", False), ("o200k_base", True)])
def test_the_workers_event_wins_and_is_exact_only_in_the_ledgers_encoding(home, encoding, estimated):
    call, _ = record(home)
    fields = call.fields({"bytes": 8, "tokens": 5, "shown_bytes": 8, "printed_bytes": 8})
    append(str(home / HOME_SPOOL), f"{call.key}-1", call.time_us, {"encoding": encoding, "call": fields})
    assert [(each.output.tokens, each.output.estimated) for each in calls(home)] == [(5, estimated)]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda event: "",
        lambda event: json.dumps(event)[:40],
        lambda event: json.dumps(event | {"format": 2}),
        lambda event: json.dumps(event | {"call": event["call"] | {"time_us": 5}}),
        lambda event: json.dumps(event | {"call": event["call"] | {"rewrite_us": 2**63}}),
        lambda event: json.dumps(event | {"call": event["call"] | {"outcome": "fine"}}),
    ],
)
def test_a_damaged_event_is_named_and_kept(home, spoil):
    _, damaged = record(home, "echo damaged")
    damaged.write_text(spoil(json.loads(damaged.read_text())))
    record(home, "echo sound")
    [reading] = readings(home)
    assert [call.asked for call in facts(reading)] == ["echo sound"]
    assert damaged.name in reading.problems[0]
    SOURCE.stored(reading)
    assert list(reading.path.iterdir()) == [damaged]


def test_a_past_day_goes_with_what_killed_writers_left(home):
    _, event = record(home, days_ago=5)
    unfinished = event.with_suffix(".tmp")
    unfinished.write_text("{")
    os.utime(unfinished, (0, 0))
    [reading] = readings(home)
    assert len(facts(reading)) == 1
    SOURCE.stored(reading)
    assert readings(home) == []


@pytest.mark.parametrize(
    ("command", "outcome"), [("git status", "fail_open"), ("echo hi", "passthrough"), ("ls", "passthrough")]
)
def test_a_silent_plugin_that_skips_a_sure_rewrite_has_failed(home, command, outcome):
    (home / ".config/rtk").mkdir(parents=True)
    (home / ".config/rtk/config.toml").write_text('[hooks]\nexclude_commands = ["ls"]\n')
    record(home, command, rewrite=Rewrite(command, "passthrough", inferred=True))
    assert [(call.outcome, call.inferred) for call in calls(home)] == [(outcome, True)]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root writes for another user")
def test_root_leaves_events_to_the_volumes_owner(home):
    os.chown(home, 1234, 1234)
    _, event = record(home)
    assert {path.stat().st_uid for path in (event, event.parent, home / HOME_SPOOL)} == {1234}
