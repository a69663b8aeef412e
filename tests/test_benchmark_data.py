"""The speed figures mean something only if the made-up data is read as real data is."""

import json
import subprocess

from benchmarks.history import write_history
from benchmarks.processes import environment
from benchmarks.transcripts import write_sessions
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from tests.builders import entries, import_home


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
