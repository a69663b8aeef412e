import json
import re
import socket
import threading
from contextlib import contextmanager
from datetime import UTC, date, datetime
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, TCPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.demo.sample import fill
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import Totals
from rtk_ledger.queries.verdicts import judge
from rtk_ledger.queries.weekly import weekly
from rtk_ledger.queries.weeks import Week
from rtk_ledger.records import DAY
from rtk_ledger.report.weekly import render_report
from rtk_ledger.settings import load_settings
from tests.builders import NOON, History, import_home
from tests.support import cli

NOW = datetime(2027, 1, 5, 18, tzinfo=UTC)
SOUND = "rewritten", "estimated"


def report_of(ledger, week, **settings):
    return weekly(ledger, load_settings(**settings), Week.parse(week), Filter(), NOW)


def test_the_first_days_of_2027_are_in_2026s_last_week():
    assert str(Week.of(date(2027, 1, 2))) == "2026-W53"
    assert Week.parse(" 2026w53").sunday == date(2027, 1, 3)


@given(st.dates(date(2000, 1, 1), date(2199, 12, 31)))
def test_a_week_holds_its_days_and_reads_back(day):
    week = Week.of(day)
    assert week.monday <= day <= week.sunday
    assert Week.parse(str(week)) == week


@pytest.mark.parametrize(
    ("own", "other", "verdict"),
    [
        ({}, {}, "pays"),
        ({"rtk_rows": 9}, {}, "not enough evidence"),
        ({}, {("rewritten", "unmeasured"): 11}, "not enough evidence"),
        ({}, {("rewritten", "unproven"): 10, ("passthrough", "derived"): 500}, "pays"),
        ({"rtk_rows": 0}, {("direct", "reported"): 500}, "not enough evidence"),
        ({"after_tokens": 1000}, {}, "costs"),
        ({"after_tokens": 1001}, {}, "costs"),
        ({"lost_tokens": 100}, {}, "pays"),
        ({"lost_tokens": 101}, {}, "tune it"),
        ({"observed": 100, "fail_opens": 5}, {}, "pays"),
        ({"observed": 100, "fail_opens": 6}, {}, "tune it"),
        ({"blocked": 1}, {}, "tune it"),
    ],
)
def test_verdicts_follow_the_stated_rules(own, other, verdict):
    sound = Totals(**{"entries": 10, "rtk_rows": 10, "before_tokens": 1000, "after_tokens": 100} | own)
    assert judge({SOUND: sound} | {key: Totals(count) for key, count in other.items()})[0] == verdict


def test_only_a_familys_first_regression_is_new_and_an_open_week_is_compared_fairly(ledger, home):
    history = History(home)
    for command, tokens, days_ago in [
        ("git add .", 5, 7),
        ("git add .", 5, 0),
        ("git push", 1, 0),
        ("make", 999, 3),
    ]:
        history.run(command, (tokens + 1, 20), NOON - days_ago * DAY)
    history.run("cargo test", (520, 20))
    import_home(ledger, home)
    report = report_of(ledger, "2027-W01")
    assert [each.family for each in report.new_regressions] == ["git push"]
    assert [each.name for each in report.best] == ["cargo test"]
    assert [each.name for each in report.worst] == ["git push", "git add"]
    assert (report.complete, report.previous.saved_tokens, report.change_tokens) == (False, -14, 482)


def test_silent_surfaces_are_those_of_that_week_and_there_are_at_most_three_actions(ledger):
    fill(ledger, NOW, days=22)
    expected = [{"agent": "zeroclaw", "host": "edge-1"}, *({"agent": name} for name in "abc")]
    earlier, report = (report_of(ledger, week, surfaces=expected) for week in ("2026-W51", "2026-W53"))
    assert "zeroclaw" not in [each.agent for each in earlier.surfaces]
    assert ("zeroclaw", "silent") in [(each.agent, each.status) for each in report.surfaces]
    assert [action.split()[0] for action in report.actions] == ["Check", "Exclude", "Check"]


def test_names_stay_text_and_the_html_is_one_file_without_scripts(ledger, home):
    name = "<script>[x](http://y) @everyone *z*"
    History(home).run()
    import_home(ledger, home, agent=name)
    report = report_of(ledger, "2027-W01")
    html, markdown = render_report(report, "html"), render_report(report, "md")
    assert "&lt;script&gt;[x]" in html
    assert not re.search(r"<(script|link|img|style)|href=|src=|var\(", html)
    assert "&lt;script&gt;\\[x\\](http://y) @\u200beveryone \\*z\\*" in markdown


def test_the_command_defaults_to_the_last_full_week_and_the_files_ending(tmp_path):
    cli("report", "-o", tmp_path / "week.json")
    last = Week.of(datetime.now(UTC).date()).shifted(-1)
    assert json.loads((tmp_path / "week.json").read_text())["week"] == str(last)
    assert "--week" in cli("report", "--since", "2027-01-01", status=2).stderr


class Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(data, policy=policy.default))
            self.wfile.write(b"250 ok\r\n")


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()


@contextmanager
def listening(handler):
    with TCPServer(("127.0.0.1", 0), handler) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1], server.received
        server.shutdown()


def test_send_delivers_html_by_mail_and_markdown_to_chat(home):
    History(home).run()
    cli("import")
    with listening(Mail) as (mail_port, mails), listening(Hook) as (hook_port, posts):
        mail = f"mailto://127.0.0.1:{mail_port}?from=ledger@example.com&to=team@example.com"
        hook = f"json://127.0.0.1:{hook_port}/hook?format=markdown"
        done = cli("report", "--week", "2027-W01", "--send", RTK_LEDGER_NOTIFY=f"{mail} {hook}")
    assert (done.stdout, done.stderr) == ("", "Sent 2027-W01 to 2 addresses.\n")
    assert mails[0]["Subject"] == posts[0]["title"] == "rtk savings, 2027-W01"
    assert "rtk saved 80 tokens</h1>" in mails[0].get_body(["html"]).get_content()
    assert "**rtk saved 80 tokens.**" in posts[0]["message"]


def test_a_failed_delivery_is_named_without_its_secret_and_the_rest_is_sent():
    with listening(Hook) as (port, posts), socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        addresses = f"json://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/hunter2, json://127.0.0.1:{port}"
        error = cli("report", "--send", status=1, RTK_LEDGER_NOTIFY=addresses).stderr
    assert len(posts) == 1
    assert "Sent to 1 of 2. Could not send to address 1" in error
    assert (
        "hunter2" not in error + cli("report", "--send", status=2, RTK_LEDGER_NOTIFY="nope://hunter2").stderr
    )
    assert "RTK_LEDGER_NOTIFY" in cli("report", "--send", status=2).stderr
