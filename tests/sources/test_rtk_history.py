import shutil
import sqlite3
from contextlib import closing

import pytest

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from rtk_ledger.records import SECOND
from rtk_ledger.sources import rtk_pages
from rtk_ledger.sources.base import Home
from tests.builders import NOON, History, entries, import_home, importer, pick, stamp
from tests.projects import shell, snapshot
from tests.support import RECORDINGS


@pytest.mark.parametrize("version", ["0.28.2", "0.45.0", "1.1.0"])
def test_every_release_is_read_whole_and_left_as_it_was(version, ledger, tmp_path):
    folder = shutil.copytree(RECORDINGS / "rtk-gain" / version, tmp_path / "copy")
    before = snapshot(folder)
    assert importer(ledger).file(folder / "history.db").problems == []
    assert snapshot(folder) == before
    with closing(sqlite3.connect(folder / "history.db")) as history:
        held = history.execute("SELECT count(*), sum(saved_tokens) FROM commands").fetchone()
    found = summarize(ledger, Filter())
    assert (found.rtk_rows, found.claimed_tokens) == held
    assert found.fail_open_rate is None


def test_it_is_found_on_every_system_and_where_it_was_moved(ledger, home):
    places = ["Library/Application Support/rtk/history.db", "AppData/Local/rtk/history.db", "a.db", "b.db"]
    places += [f".hermes/{profile}/home/.local/share/rtk/history.db" for profile in (".", "profiles/bravo")]
    for number, place in enumerate(places):
        History(home, place=place).run(at=NOON + number)
    (home / ".config/rtk").mkdir(parents=True)
    (home / ".config/rtk/config.toml").write_text('[tracking]\ndatabase_path = "~/a.db"')
    importer(ledger).home(Home(home, {"RTK_DB_PATH": str(home / "b.db")}))
    assert len(entries(ledger)) == 6


def test_columns_may_be_added_or_missing(ledger, home):
    history = History(home)
    history.run()
    history.sql("ALTER TABLE commands ADD COLUMN agent")
    history.sql("ALTER TABLE commands DROP COLUMN project_path")
    assert import_home(ledger, home).problems == []
    assert pick(entries(ledger), "project", "saved_tokens") == [("", 80)]


def test_a_parse_failure_is_one_event(ledger, home):
    history = History(home)
    history.run("grep -P x", (0, 0), NOON, form="rtk fallback: grep -P x")
    history.insert("parse_failures", (stamp(NOON + 3000), "grep -P x", "", 1))
    history.insert("parse_failures", (stamp(NOON + SECOND), "nonesuch", "", 0))
    import_home(ledger, home)
    expected = [("fail_open", "parse_fallback"), ("blocked", "parse_fallback")]
    assert pick(entries(ledger), "outcome", "cause") == expected


def test_equal_rows_all_count_across_pages_and_imports(ledger, home, monkeypatch):
    monkeypatch.setattr(rtk_pages, "_PAGE_ROWS", 2)
    history = History(home)
    for held in range(1, 8):
        history.run(tokens=(100, 20 + held % 2))
        import_home(ledger, home)
        assert len(entries(ledger)) == held


def test_rows_outlive_deletion_and_a_replaced_file(ledger, home):
    history = History(home)
    history.runs(5)
    import_home(ledger, home)
    history.path.unlink()
    for number in range(7):
        History(home).run(at=NOON + 9 * SECOND + number)
    assert import_home(ledger, home).new["row"] == 7
    assert len(entries(ledger)) == 12


def test_the_real_rtk_through_a_reset(ledger, home):
    def run_and_import(files):
        for name in files:
            (home / name).write_text("a line\n")
            shell(f"rtk read {name}", home)
        shell(f"rtk uname -s && rtk no-such-{files[0]}", home, check=False)
        assert import_home(ledger, home).problems == []

    run_and_import("abc")
    shell("rtk gain --reset --yes", home)
    assert not +import_home(ledger, home).new
    run_and_import("defg")
    expected = [*(f"cat {name}" for name in "abc"), "uname -s", "no-such-a"]
    expected += [*(f"cat {name}" for name in "defg"), "uname -s", "no-such-d"]
    assert pick(entries(ledger), "command") == expected


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("timestamp", "9999-12-31T23:59:59-23:00"),
        ("timestamp", "yesterday"),
        ("timestamp", None),
        ("input_tokens", 2**63 - 1),
        ("input_tokens", float("inf")),
        ("output_tokens", -5),
        ("saved_tokens", "many"),
        ("original_cmd", None),
    ],
)
def test_an_absurd_row_is_named_and_the_rest_imported(column, value, ledger, home):
    history = History(home)
    history.runs(3)
    history.sql(f"UPDATE commands SET {column} = ? WHERE id = 2", (value,))
    [problem] = import_home(ledger, home).problems
    assert "row 2" in problem
    assert pick(entries(ledger), "saved_tokens") == [80, 80]


def test_bytes_that_no_database_takes_are_replaced(ledger, home):
    history = History(home)
    history.run()
    history.sql(
        "UPDATE commands SET original_cmd = CAST(x'6c7320ff0061' AS TEXT), project_path = char(47, 0)"
    )
    import_home(ledger, home)
    assert pick(entries(ledger), "command", "project") == [("ls \ufffd\ufffda", "/\ufffd")]


@pytest.mark.parametrize(
    ("stored", "logged"), [(r"\\?\C:\code\shop", r"C:\code\shop"), (r"\\?\UNC\nas\shop", r"\\nas\shop")]
)
def test_a_windows_project_is_spelled_as_agents_log_it(stored, logged, ledger, home):
    History(home).run(project=stored)
    import_home(ledger, home)
    assert pick(entries(ledger), "project") == [logged]


def test_a_path_may_hold_what_a_uri_reserves(ledger, home):
    history = History(home, place="a?b#c%41 é/history.db")
    history.run()
    assert importer(ledger).file(history.path).new["row"] == 1
