"""`backup`, `copy` and `forget`."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from rtk_ledger.errors import BadInput
from rtk_ledger.fleet.wire import Refused
from rtk_ledger.ingest.refresh import rebuild
from rtk_ledger.store import tables
from rtk_ledger.store.copying import back_up
from tests.fleet.helpers import figures_of, file_bytes, rows_of, token_for, work
from tests.support import RECORDINGS, cli, open_ledger


def everything(ledger):
    return {name: rows_of(ledger, name) for name in tables.metadata.tables}


def traces(ledger, *words):
    held = repr(everything(ledger)).encode() + file_bytes(ledger)
    return [word for word in words if word.encode() in held]


def test_a_backup_holds_what_was_committed_and_nothing_half_written(ledger, tmp_path):
    work(ledger, days=[0, 1])
    token_for(ledger, "laptop")
    before, path = everything(ledger), tmp_path / "back up's.db"
    with ledger.write() as connection:
        connection.execute(tables.entries.delete())
        cli("backup", path)
    assert os.name != "posix" or stat.S_IMODE(path.stat().st_mode) == 0o600
    with open_ledger(path) as backup, backup.peek() as connection:
        assert everything(backup) == before
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_backup_overwrites_nothing_unasked(laptop, tmp_path):
    (path := tmp_path / "old.db").write_text("older")
    for target, overwrite, reason in [
        (path, False, "--force"),
        (Path(laptop.name), True, "the ledger itself"),
        (tmp_path, True, "not a file"),
        (tmp_path / "absent/new.db", False, "no folder"),
    ]:
        with pytest.raises(BadInput, match=reason):
            back_up(laptop, target, overwrite)
    assert path.read_text() == "older"
    back_up(laptop, path, overwrite=True)
    assert path.read_bytes().startswith(b"SQLite")
    assert "no ledger at" in cli("backup", tmp_path / "new.db", "--db", tmp_path / "typo.db", status=2).stderr


def test_a_copy_is_the_same_ledger(db, laptop):
    work(laptop, days=[0, 1], project="/srv/tab\there\\ü")
    token_for(laptop, "laptop")
    assert "Copied 10 entries" in cli("copy", db, "--db", laptop.name).stdout
    assert "holds data already" in cli("copy", db, "--db", laptop.name, status=2).stderr
    with open_ledger(db) as copy:
        assert everything(copy) == everything(laptop)
        rebuild(copy)
        assert figures_of(copy) == figures_of(laptop)


def test_a_forgotten_host_stays_out(team, laptop):
    work(team.ledger, host="vps")
    others = figures_of(team.ledger)
    work(laptop, project="/srv/hidden")
    team.push(laptop)
    assert "5 entries" in cli("forget", "--host", "laptop", status=2).stderr
    cli("forget", "--host", "laptop", "--yes")
    assert figures_of(team.ledger) == others
    assert traces(team.ledger, "hidden", "/srv/shop") == ["/srv/shop"]
    with pytest.raises(Refused, match="401"):
        team.push(laptop)
    with pytest.raises(Refused, match="forgotten"):
        team._replace(token=token_for(team.ledger, "laptop")).push(laptop)
    with pytest.raises(BadInput, match="forgotten"):
        work(team.ledger)
    cli("forget", "--host", "laptop", "--undo")
    assert team._replace(token=token_for(team.ledger, "laptop")).push(laptop).entries == 5


def test_a_forgotten_project_stays_out_of_imports_and_pushes(team, laptop, tmp_path):
    def fill(ledger, host, projects):
        for project, first in projects.items():
            work(ledger, host, [0, 1], range(first, first + 5), project)

    kept = {"/srv/shop_2": 0, "/srv/shopping": 10}
    both = kept | {"/srv/shop/hidden": 20}
    fill(team.ledger, "vps", both)
    fill(laptop, "laptop", both)
    team.push(laptop)
    assert "Deleted 20 entries" in cli("forget", "--project", "/srv/shop/", "--yes").stdout
    assert traces(team.ledger, "hidden") == []
    assert team.push(laptop).days == 0
    fill(team.ledger, "vps", both)
    work(laptop, calls=[30], project="/srv/shop")
    assert team.push(laptop).forgotten == 6
    with open_ledger(tmp_path / "expected.db") as expected:
        for host in ("vps", "laptop"):
            fill(expected, host, kept)
        assert figures_of(team.ledger) == figures_of(expected)
    assert cli("forget").stdout == "project /srv/shop\n"
    cli("forget", "--project", "/srv/shop", "--undo")
    assert team.push(laptop).entries == 31


def test_undoing_brings_back_what_the_logs_still_hold(laptop, home):
    os.environ["RTK_LEDGER_DB"] = laptop.name
    shutil.copytree(RECORDINGS / "claude-code/rtk-1.1.0/home", home, dirs_exist_ok=True)
    cli("import")
    before = figures_of(laptop)
    project = os.path.commonpath(row[4] for row in before["entries"])
    cli("forget", "--project", project, "--yes")
    assert traces(laptop, "git status", ".jsonl") == []
    cli("import")
    assert rows_of(laptop) == rows_of(laptop, "facts") == rows_of(laptop, "rtk_rows") == []
    cli("forget", "--project", project, "--undo")
    cli("import")
    assert figures_of(laptop) == before


@pytest.mark.parametrize("words", [["token", "list"], ["token", "revoke", "ann"], ["forget"]])
def test_a_mistyped_ledger_is_not_started_anew(words, tmp_path):
    assert "There is no ledger" in cli(*words, "--db", tmp_path / "typo.db", status=2).stderr
    assert not (tmp_path / "typo.db").exists()
