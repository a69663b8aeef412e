import io
import json
from itertools import permutations

import pytest

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.summary import summarize
from rtk_ledger.records import DAY
from rtk_ledger.sources.rtk_gain import parse_gain
from tests.builders import NOON, History, entries, import_home, importer, pick
from tests.support import RECORDINGS, cli, open_ledger, summary

GAIN = RECORDINGS / "rtk-gain"
VERSIONS = ["0.28.2", "0.45.0", "1.1.0"]
FORMS = ["gain-all.json", "gain-all.csv", "gain-all.txt"]
HEADER = "date,commands,input_tokens,output_tokens,saved_tokens\n"


def import_text(ledger, rows, **labels):
    return importer(ledger, **labels).gain(io.BytesIO((HEADER + rows).encode()), "gain.csv")


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_gives_the_day(version, form, encoding):
    [day] = json.loads((GAIN / version / "gain-all.json").read_text())["daily"]
    [claim] = parse_gain((GAIN / version / form).read_text().replace("\n", "\r\n").encode(encoding))
    assert claim.commands == day["commands"]
    assert claim.saved_tokens == pytest.approx(day["saved_tokens"], abs=50 * claim.rounded)


@pytest.mark.parametrize("version", VERSIONS)
def test_it_adds_nothing_to_the_rows_whichever_came_first(version, tmp_path):
    found = []
    for number, names in enumerate([["history.db"], *permutations(["history.db", *FORMS[::2]])]):
        with open_ledger(tmp_path / f"{number}.db") as ledger:
            for name in names:
                assert importer(ledger).file(GAIN / version / name).problems == []
            found.append(entries(ledger))
    assert found == [found[0]] * 7


def test_alone_it_is_a_claim_with_no_credit(ledger):
    import_text(ledger, "2027-01-04,10,900,100,800\n2027-01-05,1,10,5,5", agent="hermes")
    found = summarize(ledger, Filter(agent="hermes"))
    assert (found.calls, found.claimed_tokens, found.saved_tokens, found.fail_open_rate) == (11, 805, 0, None)


def test_only_the_claim_beyond_the_hosts_rows_counts(ledger, home):
    import_text(ledger, "2027-01-04,10,900,100,800")
    import_text(ledger, "2027-01-04,4,400,80,320")
    import_text(ledger, "2027-01-04,10,900,100,800", host="server")
    history = History(home)
    history.run(at=NOON - DAY // 2)
    history.run(at=NOON + DAY // 2 - 1)
    import_home(ledger, home)
    claims = entries(ledger, family="(daily claim)")
    assert pick(claims, "host", "calls", "claimed_tokens") == [("laptop", 8, 640), ("server", 10, 800)]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("form", ["gain.json", "gain.txt"])
def test_output_with_no_dates_says_what_to_run(version, form):
    with pytest.raises(ValueError, match="rtk gain --all --format json"):
        parse_gain((GAIN / version / form).read_bytes())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER + "01/02/2027,1,1,1,0", "day first or month first"),
        (HEADER + "2027-02-30,1,1,1,0", "line 2"),
        (HEADER + "9999-01-01,1,1,1,0", "outside the years"),
        (HEADER + "2027-01-04,-1,1,1,0", "negative"),
        (HEADER + f"2027-01-04,1,{10**20},1,0", "too large"),
        (HEADER + "2027-01-04,1,1", "output_tokens is missing"),
        (HEADER + ",1,1,1,0", "date is missing"),
        ('{"daily": [{"date": "2027', "damaged"),
        ('{"a":' * 100_000, "damaged"),
    ],
    ids=range(10),
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_gain(text.encode())


def test_standard_input_is_imported_beside_a_broken_file():
    piped = (GAIN / "1.1.0/gain-all.csv").read_text().encode("utf-16")
    done = cli("import", "rtk", "gain", GAIN / "1.1.0/gain.txt", "-", stdin=piped, status=1)
    assert "gain.txt: this output has no daily figures" in done.stderr
    assert summary()["claimed_tokens"] == 315
