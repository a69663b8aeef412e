import pytest

from tests.fleet.helpers import serving
from tests.support import open_ledger


@pytest.fixture
def team(ledger):
    with serving(ledger) as running:
        yield running


@pytest.fixture
def laptop(tmp_path):
    with open_ledger(tmp_path / "laptop.db") as opened:
        yield opened
