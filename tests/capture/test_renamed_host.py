"""`import --host` moves evidence that is no longer in any file along with the rest."""

import shutil

from tests.builders import NOON, History, Transcript, entries, import_home, pick
from tests.capture.helpers import eventually, measurements
from tests.support import cli, exported


def test_drained_captures_and_measurements_follow_their_rows(db, home, project):
    cli("run", "--", "echo", "hi", cwd=project)
    cli("run", "--", "ls", "src", cwd=project)
    eventually(lambda: measurements(home))
    cli("import")
    before = exported()
    assert [entry["evidence"] for entry in before] == ["derived", "measured"]
    for host in ("desk", "laptop"):
        cli("import", "--host", host)
        assert figures(exported()) == figures(before, host)


def figures(rows, host=None):
    return [(host or row["host"], row["command"], row["evidence"], row["saved_tokens"]) for row in rows]


def test_a_deleted_log_follows_its_rows(ledger, home):
    Transcript(home).call()
    History(home).run()
    import_home(ledger, home)
    shutil.rmtree(home / ".claude")
    import_home(ledger, home, host="desk")
    assert pick(entries(ledger), "host", "agent", "rtk_rows") == [("desk", "claude-code", 1)]


def test_another_machines_evidence_stays_where_it_is(ledger, home, tmp_path):
    History(home).run(at=NOON)
    History(mount := tmp_path / "mount").run(at=NOON + 1)
    for each in (home, mount):
        import_home(ledger, each)
    import_home(ledger, mount, host="first")
    shutil.rmtree(mount)
    History(mount).run(at=NOON + 2)
    import_home(ledger, mount, host="second")
    assert pick(entries(ledger), "host") == ["laptop", "first", "second"]
