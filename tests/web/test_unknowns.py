"""What is not known is never shown as zero, and never dilutes what is."""

import shutil

from rtk_ledger.records import DAY, MINUTE
from rtk_ledger.text import tokens
from tests.builders import NOON, History, Transcript, import_home, stamp
from tests.support import RECORDINGS
from tests.web.helpers import csv_rows, dashboard, get, words

WEEK = "/reports/2027-W01"


def test_rtks_history_alone_gives_no_fail_open_rate_and_no_price(ledger, home):
    History(home).runs(3)
    import_home(ledger, home)
    client = dashboard(ledger)
    assert "Fail-open rate Unknown" in words(get(client, "/"))
    assert "unpriced" in words(get(client, "/"))
    assert "$" not in words(get(client, "/"))
    assert "0%" not in words(get(client, "/fail-open")).replace("Parse fallbacks 0%", "")


def test_a_saving_that_rtk_could_not_record_is_never_zero(ledger, home):
    Transcript(home).call("cargo test")
    import_home(ledger, home)
    client = dashboard(ledger)
    assert "Net tokens saved Unmeasured" in words(get(client, "/"))
    assert "cargo test unmeasured" in words(get(client, "/commands"))
    assert "could not be measured" in words(get(client, "/reports/2027-W01"))
    assert "Estimated saving" not in words(get(client, "/"))
    assert "$" not in words(get(client, WEEK))
    assert "Regressions Unknown" in words(get(client, "/"))
    found = get(client, "/api/v1/summary").json()
    assert (found["unknown"], found["saved_share"]) == ("unmeasured", None)


def test_unknown_entries_do_not_dilute_a_share(ledger, home):
    History(home).run(tokens=(100, 20), at=NOON - 5 * MINUTE)
    History(home).run("find . -name x", (9000, 5000), NOON - 4 * MINUTE)
    Transcript(home).call("cargo test", "word " * 2000)
    import_home(ledger, home)
    client = dashboard(ledger)
    assert get(client, "/api/v1/summary").json()["saved_share"] == 0.8
    assert "80% less output, 320 B. Unknown for 2 entries" in words(get(client, "/"))
    assert "for 2 of 3 entries the saving is unknown" in words(get(client, WEEK))
    assert "find unproven" in words(get(client, "/commands"))


def test_a_machine_without_rtk_is_told_so_even_if_the_model_typed_it(ledger, tmp_path):
    import_home(ledger, shutil.copytree(RECORDINGS / "claude-code/no-rtk/home", tmp_path / "recorded"))
    client = dashboard(ledger)
    found = get(client, "/api/v1/summary").json()
    assert (found["unknown"], found["unmeasured"], found["fail_open_rate"]) == ("", 0, None)
    assert "No command went through rtk" in words(get(client, "/"))
    assert [each["status"] for each in get(client, "/api/v1/surfaces").json()] == ["not_installed"]


def test_one_parse_fallback_does_not_make_a_host_failing(ledger, home):
    history = History(home)
    history.runs(50)
    history.insert("parse_failures", (stamp(NOON + 9 * MINUTE), "git --odd", "error", 1))
    import_home(ledger, home)
    client = dashboard(ledger)
    assert get(client, "/api/v1/summary").json()["parse_fallbacks"] == 1
    assert [each["status"] for each in get(client, "/api/v1/surfaces").json()] == ["working"]


def test_a_filter_on_faults_leaves_a_rates_denominator_whole(client):
    calls = get(client, "/api/v1/summary", agent="hermes").json()["observed_calls"]
    (fault,) = get(client, "/api/v1/faults", agent="Hermes", cause="missing").json()
    assert fault["rate"] == fault["calls"] / calls < 1
    assert f"of {calls:,} calls" in words(get(client, "/fail-open", agent="hermes", cause="missing"))
    assert "Fail-open rate —" in words(get(client, "/", outcome="fail_open"))


def test_a_change_says_when_the_ledger_covers_only_part_of_the_period_before(ledger, home):
    for days_ago in (0, 40):
        History(home).run(at=NOON - days_ago * DAY)
    import_home(ledger, home)
    assert "but the ledger begins only on 25 Nov 2026" in words(get(dashboard(ledger), "/"))


def test_a_notice_on_an_unproven_entry_is_in_neither_side_of_a_share(client):
    rows = csv_rows(get(client, "/export.csv", family="git branch"))
    assert any(int(row["saved_tokens"]) for row in rows if row["evidence"] == "unproven")
    sound = [row for row in rows if row["evidence"] not in ("unproven", "unmeasured")]
    saved, before = (sum(int(row[name]) for row in sound) for name in ("saved_tokens", "before_tokens"))
    assert get(client, "/api/v1/summary", family="git branch").json()["saved_share"] == saved / before


def test_estimated_tokens_are_marked(ledger, home, monkeypatch):
    monkeypatch.setattr(tokens, "_load", lambda *_: None)
    History(home).run()
    Transcript(home).call()
    import_home(ledger, home)
    assert "1 entry are bytes divided by four" in words(get(dashboard(ledger), "/"))
    assert "1 entry are estimates" in words(get(dashboard(ledger), WEEK))
