"""What the commands share: their output, and the folder that `--home` names."""

import pytest

from tests.builders import History
from tests.support import cli, summary


def test_output_is_utf8_where_the_locale_has_no_minus_sign(home):
    History(home).run(tokens=(20, 100))
    assert "−80" in cli("import", PYTHONIOENCODING="cp1252").stdout


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("ending", ["", "-wal"])
def test_output_never_replaces_the_ledger(command, ending, home):
    History(home).run()
    db = home / "ledger.db"
    cli("import", "--db", db)
    assert "the ledger itself" in cli(command, "--db", db, "-o", f"{db}{ending}", status=2).stderr
    assert summary("--db", db)["entries"] == 1


@pytest.mark.parametrize("command", ["import", "doctor", "install hermes"])
def test_home_expands_a_tilde_and_must_be_a_folder(command, home):
    refused = cli(*command.split(), "--home=~/absent", status=2)
    assert f"--home {home / 'absent'} is not a folder" in refused.stderr
