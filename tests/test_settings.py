import os

import pytest

from rtk_ledger.errors import BadInput
from rtk_ledger.settings import load_settings
from tests.support import summary


@pytest.fixture
def config(home):
    os.environ["RTK_LEDGER_CONFIG"] = str(home / "config.toml")
    return home / "config.toml"


def test_flags_outrank_variables_which_outrank_the_file(config):
    config.write_text('TZ = "Asia/Tokyo"\nhost = "file"\ndb = "file.db"')
    os.environ |= {"RTK_LEDGER_TZ": "Europe/Berlin", "RTK_LEDGER_HOST": "variable", "RTK_LEDGER_DB": ""}
    found = load_settings(tz="asia/kolkata", host=None)
    assert (found.zone.key, found.host, found.db) == ("Asia/Kolkata", "variable", "file.db")


def test_a_flag_reaches_the_command():
    assert summary("--tz", "Asia/Tokyo")["time_zone"] == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("zone = 1", "no such setting"), ("tz =", "Cannot read"), ('tz = "Mars/Base"', "Unknown time zone")],
)
def test_a_bad_setting_is_named(text, cause, config):
    config.write_text(text)
    del os.environ["RTK_LEDGER_TZ"]
    with pytest.raises(BadInput, match=cause):
        _ = load_settings().zone
