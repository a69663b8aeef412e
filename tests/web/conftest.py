import pytest

from rtk_ledger.demo.sample import fill
from tests.support import open_ledger
from tests.web.helpers import NOW, dashboard


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Three weeks of the demo's data, up to NOW. Tests only read it."""
    with open_ledger(tmp_path_factory.mktemp("sample") / "ledger.db") as ledger:
        fill(ledger, NOW, days=21)
        yield ledger


@pytest.fixture(scope="session")
def client(sample):
    return dashboard(sample, surfaces=[{"agent": "zeroclaw", "host": "edge-1"}])
