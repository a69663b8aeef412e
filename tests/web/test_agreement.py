"""Every interface gives the same figure, and it is the one that the entries' own times give."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from rtk_ledger.demo.sample import fill
from rtk_ledger.queries.weeks import Week
from rtk_ledger.records import MINUTE
from rtk_ledger.text.times import day_start
from tests.builders import History, entries, import_home, stamp
from tests.support import cli, open_ledger, summary
from tests.web.helpers import csv_rows, dashboard, figure_after, get


@pytest.mark.parametrize(
    ("zone", "week", "filters"),
    [
        ("Europe/Berlin", "2026-W43", {}),  # its Sunday has 25 hours
        ("Australia/Lord_Howe", "2026-W40", {"family": "git status"}),  # the clocks move by half an hour
        ("America/Santiago", "2026-W36", {"host": "laptop"}),  # its Sunday has no midnight
        ("Asia/Kolkata", "2026-W53", {"agent": "claude-code", "outcome": "rewritten"}),
    ],
)
def test_page_api_cli_csv_and_report_agree(zone, week, filters, db, home):
    monday, sunday = Week.parse(week).monday, Week.parse(week).sunday
    after = datetime.combine(sunday + timedelta(2), datetime.max.time(), UTC)
    times = range(day_start(monday - timedelta(2)), day_start(sunday + timedelta(3)), 10 * MINUTE)
    rows = [
        (stamp(at), "git status", "rtk git status", 30 + n, 20, 10 + n, "/p") for n, at in enumerate(times)
    ]
    History(home).insert("commands", *rows)
    # Written in UTC, so that reading it in the zone has to rebuild the totals.
    with open_ledger(db) as ledger:
        fill(ledger, after, days=10)
        import_home(ledger, home)
        by_day = Counter()
        for entry in entries(ledger, **filters):
            day = datetime.fromtimestamp(entry.time_us // 10**6, ZoneInfo(zone)).date()
            if monday <= day <= sunday:
                by_day[day.isoformat()] += entry.saved_tokens

    dated = filters | {"since": str(monday), "until": str(sunday)}
    flags = [f"--{name}={value}" for name, value in filters.items()]
    printed = summary(*flags, "--since", monday, "--until", sunday, "--tz", zone)
    report = json.loads(cli("report", "--week", week, "--format", "json", *flags, "--tz", zone).stdout)
    assert printed["saved_tokens"] == by_day.total() != 0
    assert report["summary"] == printed
    assert sum(each["saved_tokens"] for each in report["agents"]) == by_day.total()

    with open_ledger(db, zone) as ledger:
        client = dashboard(ledger, after)
        assert get(client, "/api/v1/summary", **dated).json() == printed
        assert get(client, f"/api/v1/reports/{week}", **filters).json()["summary"] == printed
        assert figure_after("Net tokens saved", get(client, "/", **dated)) == by_day.total()
        assert figure_after("Net tokens saved", get(client, f"/reports/{week}", **filters)) == by_day.total()
        days = csv_rows(get(client, "/export.csv", by="day", **dated))
        assert {row["day"]: int(row["saved_tokens"]) for row in days} == by_day
        groups = get(client, "/api/v1/breakdown", by="day", **dated).json()
        assert {each["group"]["day"]: each["saved_tokens"] for each in groups} == by_day
        single = Counter()
        for row in csv_rows(get(client, "/export.csv", **dated)):
            single[row["time"][:10]] += int(row["saved_tokens"])
        assert single == by_day


def test_the_tables_of_a_page_sum_to_its_totals(client):
    whole = get(client, "/api/v1/summary").json()

    def summed(table, column):
        return sum(int(row[column] or 0) for row in csv_rows(get(client, f"/tables/{table}.csv")))

    assert summed("evidence", "saved_tokens") == summed("models", "saved_tokens") == whole["saved_tokens"]
    assert summed("bridge", "tokens") == 2 * whole["saved_tokens"]
    assert summed("regressions", "lost_tokens") == whole["lost_tokens"] > 0
    assert summed("faults", "calls") == summed("unfiltered", "entries") == whole["fail_opens"] > 0
