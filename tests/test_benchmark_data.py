"""The speed figures mean something only if the made-up data is read as real data is."""

import json
import subprocess

from benchmarks.copies import RECORDED, write_copies
from benchmarks.history import write_history
from benchmarks.processes import environment
from benchmarks.transcripts import write_sessions
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from tests.builders import entries, import_home, pick


def test_the_real_rtk_and_the_ledger_agree_on_a_made_up_history(ledger, home):
    write_history(home, 2000)
    printed = subprocess.check_output(["rtk", "gain", "--all", "--format", "json"], env=environment(home))
    assert import_home(ledger, home).problems == []
    found = summarize(ledger, Filter())
    assert found.entries == 2000
    assert found.headline_tokens == json.loads(printed)["summary"]["total_saved"]


def test_every_made_up_rewrite_is_matched_to_its_row(ledger, home):
    write_sessions(home, 12)
    imported = import_home(ledger, home)
    found = entries(ledger)
    assert imported.problems == []
    assert len(found) == imported.new["call"] > 100
    assert sum(entry.outcome == "rewritten" for entry in found) == imported.new["row"]
    assert all(entry.rtk_rows == (entry.outcome == "rewritten") and entry.model for entry in found)


def test_made_up_responses_have_the_fields_of_real_ones(home):
    def fields(folder):
        lines = (
            json.loads(line) for path in folder.rglob("*.jsonl") for line in path.read_bytes().splitlines()
        )
        messages = [line["message"] for line in lines if line["type"] == "assistant"]
        return {(name, value is None) for each in messages for name, value in (each | each["usage"]).items()}

    write_sessions(home, 2)
    assert fields(home) == fields(RECORDED)


def test_each_copy_of_the_recording_counts_as_the_recording_does(ledger, home):
    figures = "command", "outcome", "evidence", "after_bytes", "before_bytes", "claimed_tokens"
    import_home(ledger, RECORDED)
    once = pick(entries(ledger), *figures)
    write_copies(home, 3)
    assert import_home(ledger, home).problems == []
    assert sorted(pick(entries(ledger), *figures)) == sorted(once * 4)
