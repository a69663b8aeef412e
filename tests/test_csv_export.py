import csv
import io

import pytest

from rtk_ledger.queries.filter import Filter
from rtk_ledger.report.csv_export import export_csv
from tests.builders import NOON, History, import_home
from tests.support import open_ledger


def rows(ledger, *by):
    return list(csv.DictReader(io.StringIO("".join(export_csv(ledger, Filter(), by)), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("a",\r\n"é")'])
def test_a_formula_stays_text_and_a_loss_stays_a_number(text, ledger, home):
    History(home).run(text, (10, 30), project=text)
    import_home(ledger, home)
    [entry], [total] = rows(ledger), rows(ledger, "project")
    assert entry["command"] == entry["project"] == total["project"] == f"'{text}"
    assert entry["saved_tokens"] == total["saved_tokens"] == "-20"


def test_times_and_days_are_in_the_ledgers_zone(db, home):
    History(home).run(at=NOON + 59_999_999)
    with open_ledger(db, "Pacific/Chatham") as ledger:
        import_home(ledger, home)
        assert rows(ledger)[0]["time"] == "2027-01-05T01:45:59.999+13:45"
        assert list(rows(ledger, "day", "week")[0].values())[:2] == ["2027-01-05", "2027-W01"]
