"""Who may read, and what monitoring is shown."""

from base64 import b64encode

import pytest
from prometheus_client.parser import text_string_to_metric_families

from rtk_ledger.errors import BadInput
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import total
from rtk_ledger.records import DAY, SECOND
from rtk_ledger.settings import load_settings
from rtk_ledger.text.times import to_datetime
from rtk_ledger.web.guard import Access
from tests.fleet.helpers import NOON, request, rows_of, serving, work

PASSWORD = "pässword: long"
PATHS = ("/", "/metrics", "/api/v1/summary", "/export.csv", "/openapi.json", "/healthz/", "/api/v1/ingest/x")


def basic(password):
    return {"Authorization": "Basic " + b64encode(f"anyone:{password}".encode()).decode()}


@pytest.mark.parametrize(
    ("bind", "names"), [("0.0.0.0", ""), ("", ""), ("::", ""), ("127.0.0.1", "ledger.example"), ("::1", "*")]
)
def test_other_machines_are_never_let_in_without_a_password(bind, names):
    with pytest.raises(BadInput, match="RTK_LEDGER_VIEWER_PASSWORD"):
        Access.of(load_settings(allowed_hosts=names), bind)


def test_nothing_but_health_answers_without_signing_in(laptop):
    with serving(laptop, "0.0.0.0", viewer_password=PASSWORD) as team:
        strangers = [{}, basic("wrong"), basic(""), {"Authorization": "Basic é"}]
        hosts = [basic(team.token), {"Authorization": f"Bearer {team.token}"}]
        assert {
            request(team.url, path, None, each).status for path in PATHS for each in strangers + hosts
        } == {401}
        assert request(team.url, "/api/v1/ingest").status == request(team.url, "/healthz", b"").status == 401
        assert request(team.url, "/").headers["WWW-Authenticate"].startswith("Basic")
        assert request(team.url, "/healthz").json == {"status": "ok"}
        assert request(team.url, "/metrics", None, basic(PASSWORD) | {"Host": "any.example"}).status == 200
        assert team.post({"days": []}, **basic(PASSWORD)).status == 401
        assert team.post({"days": []}).status == 200


def test_loopback_answers_only_to_its_own_names(laptop):
    with serving(laptop) as team:
        names = (
            "localhost:1",
            "[::1]:2",
            "127.0.0.1",
            "other.example",
            "localhost.example",
            "a@localhost",
            "",
        )
        statuses = [request(team.url, "/metrics", None, {"Host": name}).status for name in names]
        assert statuses == [200, 200, 200, 400, 400, 400, 400]
        assert request(team.url, "/metrics", None, {"X-Forwarded-For": "192.0.2.1"}).status == 403
    with serving(laptop, viewer_password=PASSWORD, allowed_hosts="Ledger.example, b.example:443") as team:
        names = ("ledger.example:443", "b.example", "other.example")
        statuses = [
            request(team.url, "/metrics", None, basic(PASSWORD) | {"Host": each}).status for each in names
        ]
        assert statuses == [200, 200, 400]


def test_health_fails_with_the_database(team):
    with team.ledger.write() as connection:
        connection.exec_driver_sql("DROP TABLE entries")
    assert request(team.url, "/healthz")[:2] == (503, '{"status":"unavailable"}')


def test_metrics_agree_with_the_ledger(team):
    host = 'a"} 1 \\n'
    work(team.ledger, host=host, calls=range(30))
    team.site.now = lambda: to_datetime(NOON + DAY)
    families = text_string_to_metric_families(request(team.url, "/metrics").text)
    samples = {
        (each.name, *each.labels.values()): each.value for family in families for each in family.samples
    }
    sums = total(team.ledger, Filter())
    for name in ("saved_tokens", "claimed_tokens", "regressions", "fail_opens"):
        assert samples[f"rtk_ledger_{name}", "codex", host] == getattr(sums, name) > 0
    age = (NOON + DAY - rows_of(team.ledger)[-1][0]) / SECOND
    assert samples["rtk_ledger_seconds_since_last_seen", "codex", host] == pytest.approx(age)
    assert samples["rtk_ledger_seconds_since_last_push", "laptop"] == 86400
