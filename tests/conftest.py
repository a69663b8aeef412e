"""Every test runs with a scratch HOME and a clean environment, so none can touch real agent files."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

_KEPT = (
    "LANG",
    "TMPDIR",
    "SYSTEMROOT",
    "PYTHONDONTWRITEBYTECODE",
    "LEDGER_TEST_POSTGRES",
    "LEDGER_TEST_HERMES",
    "UPDATE_GOLDEN",
)


def _clean_environment(home):
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        # The test environment's own folder holds rtk and rtk-ledger.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "RTK_TELEMETRY_DISABLED": "1",
        "RTK_LEDGER_ENCODING": "cl100k_base_offline",
        "RTK_LEDGER_TZ": "UTC",
        "RTK_LEDGER_HOST": "laptop",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


def _replace_environment(variables):
    os.environ.clear()
    os.environ.update(variables)


# Before collection, so that imports and wider-scoped fixtures are covered too.
_SESSION_HOME = tempfile.mkdtemp(prefix="rtk-ledger-tests-")
_SESSION_ENVIRONMENT = _clean_environment(_SESSION_HOME)
_replace_environment(_SESSION_ENVIRONMENT)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(_SESSION_HOME, ignore_errors=True)


@pytest.fixture(autouse=True)
def home(tmp_path):
    """The test's own HOME, empty."""
    folder = tmp_path / "home"
    folder.mkdir()
    running = os.environ.get("PYTEST_CURRENT_TEST", "")
    variables = _SESSION_ENVIRONMENT | {"PYTEST_CURRENT_TEST": running}
    _replace_environment(variables | {"HOME": str(folder), "USERPROFILE": str(folder)})
    yield folder
    _replace_environment(variables)


@pytest.fixture(scope="session")
def tokenizer():
    from rtk_ledger.text.tokens import Tokenizer

    return Tokenizer("cl100k_base_offline")


@pytest.fixture(params=["sqlite", "postgresql"] if "LEDGER_TEST_POSTGRES" in os.environ else ["sqlite"])
def db(request, home, tmp_path):
    """An empty ledger's address, also set as RTK_LEDGER_DB. LEDGER_TEST_POSTGRES names a server to use too."""
    if request.param == "sqlite":
        os.environ["RTK_LEDGER_DB"] = str(tmp_path / "ledger.db")
        yield os.environ["RTK_LEDGER_DB"]
        return
    from tests.support import scratch_postgres

    with scratch_postgres() as url:
        os.environ["RTK_LEDGER_DB"] = url
        yield url


@pytest.fixture
def ledger(db):
    from tests.support import open_ledger

    with open_ledger(db) as opened:
        yield opened
