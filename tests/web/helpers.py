"""A dashboard in this process, and ways to read its pages."""

import csv
import io
import re
from datetime import UTC, datetime
from html import unescape

from fastapi.testclient import TestClient

from rtk_ledger.settings import load_settings
from rtk_ledger.web.app import create_app
from rtk_ledger.web.site import Site

NOW = datetime(2027, 1, 4, 18, tzinfo=UTC)
PAGES = ["/", "/agents", "/commands", "/regressions", "/fail-open", "/entries", "/reports"]


def dashboard(ledger, now=NOW, **settings):
    return TestClient(create_app(Site(ledger, load_settings(**settings), now=lambda: now)))


def get(client, path, status=200, **parameters):
    response = client.get(path, params=parameters or None)
    assert response.status_code == status, (path, response.text[-2000:])
    return response


def words(response):
    """The text that a reader sees, on one line."""
    text = re.sub(r"<script.*?</script>|<[^>]+>", " ", response.text, flags=re.DOTALL)
    return " ".join(unescape(text).split())


def links(response):
    found = re.findall(r'href="(/[^"#]*)|"(/entries[^"]*)"', response.text.replace("\\u0026", "&amp;"))
    return {unescape(link or in_chart) for link, in_chart in found}


def figure_after(name, response):
    """The last exact figure that follows a row's name."""
    found = re.findall(rf"{re.escape(name)} ([−+]?\d[\d,]*)(?= )", words(response))[-1]
    return int(found.replace(",", "").replace("−", "-"))


def csv_rows(response):
    return list(csv.DictReader(io.StringIO(response.text)))
