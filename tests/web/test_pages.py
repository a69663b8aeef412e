import re
import shutil
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest

from rtk_ledger.records import DAY
from tests.builders import NOON, History, import_home
from tests.support import RECORDINGS
from tests.web.helpers import NOW, PAGES, csv_rows, dashboard, figure_after, get, links, words


def test_every_kind_of_link_leads_somewhere(client):
    waiting, followed = list(PAGES), set()
    while waiting:
        address = urlsplit(link := waiting.pop())
        query = dict(parse_qsl(address.query))
        shape = re.sub(r"(?<=\w)/[^/.]*$|/\d+", "/*", address.path), query.get("by"), *sorted(query)
        if shape not in followed and len(query) <= 2:
            followed.add(shape)
            response = get(client, link)
            if "text/html" in response.headers["content-type"]:
                waiting += sorted(links(response))
    assert {"/export.csv", "/tables/bridge.csv", "/commands/*", "/hosts/*"} <= {
        shape[0] for shape in followed
    }


def test_a_rows_figure_leads_to_the_entries_that_sum_to_it(client):
    page = get(client, "/commands", agent="codex", period="7d")
    link = "/entries?period=7d&agent=codex&family=grep"
    assert link in links(page)
    download = next(each for each in links(get(client, link)) if each.startswith("/export.csv"))
    saved = sum(int(row["saved_tokens"]) for row in csv_rows(get(client, download)))
    assert saved == figure_after(" grep", page) != 0


def test_each_step_of_the_bridge_leads_to_its_own_entries(client):
    for step in get(client, "/api/v1/summary").json()["bridge"][:4]:
        name, found, more = step["step"], [], True
        while more:
            page = get(
                client, "/api/v1/entries", q=f"step:{name}", size=1000, page=len(found) // 1000 + 1
            ).json()
            found, more = found + page["entries"], page["more"]
        assert all(entry[name] for entry in found)
        assert sum(entry[name] for entry in found) == step["tokens"] != 0


def test_search_finds_a_call_and_a_session_by_their_ids(client):
    entry = get(client, "/api/v1/entries", page=30).json()["entries"][0]
    assert get(client, "/api/v1/entries", q=entry["call_id"]).json()["entries"] == [entry]
    session = get(client, "/api/v1/entries", q=entry["session"]).json()["entries"]
    assert entry in session
    assert {each["session"] for each in session} == {entry["session"]}


def test_pages_default_to_30_days_and_data_to_all_time(ledger, home):
    history = History(home)
    for days_ago, tokens in [(0, 1020), (29, 220), (30, 50), (60, 24)]:
        history.run(tokens=(tokens, 20), at=NOON - days_ago * DAY)
    import_home(ledger, home)
    client = dashboard(ledger)
    assert figure_after("Net tokens saved", get(client, "/")) == 1200
    assert "Net tokens saved 1,200 +1,170" in words(get(client, "/"))
    assert figure_after("Net tokens saved", get(client, "/", period="all")) == 1234
    assert "changes from" not in words(get(client, "/", period="all"))
    assert get(client, "/api/v1/summary").json()["saved_tokens"] == 1234
    assert len(csv_rows(get(client, "/export.csv"))) == 4


def test_an_empty_ledger_says_where_it_looked_and_new_data_needs_no_restart(ledger, home):
    client = dashboard(ledger)
    for path in PAGES:
        assert str(home / ".claude/projects") in words(get(client, path))
    assert "Nothing was recorded" in words(get(client, "/reports/2026-W53"))
    History(home).run()
    import_home(ledger, home)
    assert figure_after("Net tokens saved", get(client, "/")) == 80


def test_a_period_with_no_entries_offers_all_time(sample):
    page = get(dashboard(sample, NOW + timedelta(400)), "/", agent="codex")
    assert "No entries match" in words(page)
    assert "/?period=all&agent=codex" in links(page)


def test_a_silent_surface_is_flagged_also_where_it_has_no_entries(client):
    assert "ZeroClaw on edge-1: rtk is expected here" in words(get(client, "/"))
    assert "Silent" in words(get(client, "/agents/zeroclaw", period="7d"))


@pytest.mark.parametrize(
    "recording", ["claude-code/rtk-0.28.2", "codex/rtk-off-login-path", "hermes/rtk-hang"]
)
def test_every_page_and_entry_of_a_recording_renders(recording, ledger, tmp_path):
    import_home(ledger, shutil.copytree(RECORDINGS / recording / "home", tmp_path / "recorded"))
    client = dashboard(ledger)
    pages = [get(client, path, period="all") for path in PAGES]
    single = {link for page in pages for link in links(page) if re.match(r"/entries/\d", link)}
    assert single
    for link in single:
        assert "Net tokens saved" in words(get(client, link))


@pytest.mark.parametrize("name", ["a/b c", "..", "50% ?#&=+", "ü\\", "'; DROP TABLE entries; --"])
def test_any_name_has_a_page_of_its_own(name, ledger, home):
    History(home).run()
    import_home(ledger, home, host=name, agent=name)
    client = dashboard(ledger)
    own = [link for link in links(get(client, "/agents")) if re.match("/(agents|hosts)/", link)]
    assert len(own) == 2
    for link in own:
        page = get(client, link)
        assert figure_after("Net tokens saved", page) == 80
        weekly = next(each for each in links(page) if "period=7d" in each and each.startswith(link[:7]))
        assert figure_after("Net tokens saved", get(client, weekly)) == 80


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ("/?since=yesterday", "since must be a date such as"),
        ("/?since=2027-02-30", "since must be a date"),
        ("/?since=2027-01-02&until=2027-01-01", "is after until"),
        ("/?period=year", "period must be one of 7d"),
        ("/?outcome=fine", "outcome must be one of rewritten"),
        ("/?agents=codex", "Did you mean agent?"),
        ("/?command=ls", "Did you mean family?"),
        ("/?agent=a&agent=b", "agent is given twice"),
        ("/commands?sort=up", "sort must be one of"),
        ("/entries?sort=up", "sort must be one of"),
        ("/entries?page=0", "page must be a whole number"),
        ("/entries?page=" + "9" * 5000, "page must be a whole number"),
        ("/entries/x/1", "time_us"),
        ("/export.csv?by=colour", "by must be one or more of"),
        ("/reports/2027-W53", "2027 has the weeks W01 to W52"),
        ("/reports/last", "an ISO week such as"),
        ("/reports/2026-W53?format=pdf", "format must be one of html, md, json"),
        ("/api/v1/entries?size=1001", "size must be a whole number from 1 to 1,000"),
        ("/api/v1/summary?week=2026-W53", "There is no parameter 'week' here"),
        ("/api/v1/summary?q=git", "There is no parameter 'q' here"),
        ("/export.csv?by=agent&q=git", "cannot be summed"),
        ("/api/v1/summary?evidence=sure", "evidence must be one of measured"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_parameter_gets_a_helpful_400(client, address, says):
    response = get(client, address, 400)
    assert says in (response.json()["error"] if address.startswith("/api") else words(response))


def test_the_ends_of_the_calendar_are_pages_too(client):
    for path in PAGES:
        get(client, path, since="1970-01-01", until="2199-12-31")
        get(client, path, since="2199-12-31")
        get(client, path, until="1970-01-01")


def test_openapi_describes_each_result_as_it_is_served(client):
    document = get(client, "/openapi.json").json()
    for path, operations in document["paths"].items():
        if path.endswith(".csv"):
            continue
        schema = operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        served = get(client, path.format(week="2026-W53")).json()
        schema, served = (schema["items"], served[0]) if isinstance(served, list) else (schema, served)
        described = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        assert set(served) == set(described["properties"])
