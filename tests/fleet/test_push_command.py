"""`push` and `token` as a user runs them, and where the token may go."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.fleet.client import Server
from rtk_ledger.fleet.wire import PLAN_PATH, Plan
from tests.fleet.helpers import figures_of, rows_of, serving, started, wait_for, work
from tests.support import RECORDINGS, cli, open_ledger, summary


@contextmanager
def answering(*statuses, location=""):
    """Yield the address of a server that gives these answers in turn, and the requests that it had."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(self.path)
            self.send_response(statuses[len(seen) - 1])
            self.send_header("Location", location)
            self.end_headers()
            self.wfile.write(b'{"host": "a", "wanted": [], "server_only": 0}')

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", seen
        server.shutdown()


def test_from_token_to_revocation(tmp_path):
    server, own = tmp_path / "server.db", tmp_path / "own.db"
    (token,) = cli("token", "create", "ann", "--db", server).stdout.splitlines()
    assert "--replace" in cli("token", "create", "ann", "--db", server, status=2).stderr
    with open_ledger(server) as ledger, serving(ledger) as team:
        push = "push", team.url, "--db", own, "--home", RECORDINGS / "claude-code/rtk-1.1.0/home"
        assert "for ann (laptop in this ledger)" in cli(*push, RTK_LEDGER_TOKEN=token).stdout
        assert "up to date" in cli(*push, RTK_LEDGER_TOKEN=token).stdout
        assert summary("--db", server) == summary("--db", own)
        listed = cli("token", "list", "--db", server).stdout.splitlines()
        assert [(line.split()[0], "never" in line) for line in listed[1:]] == [
            ("ann", False),
            ("laptop", True),
        ]
        cli("token", "revoke", "ann", "--db", server)
        assert "revoked" in cli(*push, "--watch", RTK_LEDGER_TOKEN=token, status=1).stderr
    assert token.startswith("rtkl_") and token[5:].encode() not in Path(server).read_bytes()


def test_watching_sends_what_comes_later(laptop, tmp_path):
    work(laptop)
    with open_ledger(tmp_path / "server.db") as ledger, serving(ledger) as team:
        arguments = "push", team.url, "--watch", "--interval", 0.1, "--db", laptop.name
        with started(*arguments, RTK_LEDGER_TOKEN=team.token):
            wait_for(lambda: rows_of(ledger))
            work(laptop, days=[1])
            wait_for(lambda: figures_of(ledger) == figures_of(laptop))


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("http://ledger.example", "--private-network"),
        ("http://127.0.0.1.example", "--private-network"),
        ("http://127.0.0.1@ledger.example", "no user"),
        ("ledger.example:8484", "such as https://"),
        ("file:///ledger", "such as https://"),
        ("http://localhost:port", "not a server's address"),
    ],
)
def test_unsafe_addresses_are_refused_before_any_request(url, reason):
    with pytest.raises(BadInput, match=reason):
        Server(url, "rtkl_1")


def test_safe_addresses_are_taken():
    assert Server("http://ledger.example/", "rtkl_1", private_network=True).url == "http://ledger.example"
    assert Server("https://ledger.example/api/v1/ingest", "rtkl_1").url == "https://ledger.example"
    assert Server("http://[::1]:8484", "rtkl_1").url == "http://[::1]:8484"
    with pytest.raises(BadInput, match="RTK_LEDGER_TOKEN"):
        Server("http://localhost", "two\nlines")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_the_token_follows_no_redirect(status):
    with answering(200) as (elsewhere, seen), answering(status, location=elsewhere) as (url, _):
        with pytest.raises(LedgerError, match="follows no redirect"):
            Server(url, "rtkl_1").post(PLAN_PATH, {}, Plan)
        assert seen == []


def test_plain_http_goes_through_no_proxy(monkeypatch):
    with answering(200) as (proxy, seen), answering(200) as (url, _):
        monkeypatch.setenv("http_proxy", proxy)
        assert Server(url, "rtkl_1").post(PLAN_PATH, {}, Plan).host == "a"
        assert seen == []


def test_a_passing_fault_is_tried_again():
    with answering(502, 503, 200) as (url, seen):
        assert Server(url, "rtkl_1", waits=(0, 0)).post(PLAN_PATH, {}, Plan).host == "a"
        assert len(seen) == 3
