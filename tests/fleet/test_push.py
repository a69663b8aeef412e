"""What reaches the server when hosts push."""

from datetime import timedelta
from random import Random

import pytest

from rtk_ledger.errors import BadInput
from rtk_ledger.fleet.client import Server, Unreachable
from rtk_ledger.fleet.sender import Sender
from rtk_ledger.fleet.wire import PostedEntry, Refused
from rtk_ledger.ingest.importer import Importer
from rtk_ledger.ingest.refresh import rebuild
from rtk_ledger.ingest.writer import Labels
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import total
from rtk_ledger.records import DAY, HOUR, MINUTE, SECOND, Entry
from rtk_ledger.sources.base import MAX_COUNT, Home
from rtk_ledger.store import tables
from rtk_ledger.store.copying import back_up
from rtk_ledger.store.ledger import Ledger
from tests.builders import History, Transcript, import_home
from tests.fleet.helpers import FIRST_DAY, NOON, figures_of, rows_of, serving, token_for, work
from tests.support import RECORDINGS, open_ledger


def test_every_field_of_an_entry_travels():
    assert {*PostedEntry.__struct_fields__, "host"} == set(Entry.__struct_fields__)


def test_the_server_takes_every_recording_unchanged(team, laptop):
    importer = Importer(laptop, Labels("laptop"))
    for home in sorted(RECORDINGS.glob("*/*/home")):
        importer.home(Home(home))
    assert team.push(laptop).entries > 500
    assert figures_of(team.ledger) == figures_of(laptop)


def test_the_server_takes_the_longest_texts_and_largest_counts(team, laptop, home):
    long = "".join(Random(0).choices([chr(0x20000 + at) for at in range(9000)], k=5000))
    commands = [
        "",
        " ",
        "\0",
        long,
        f"git {long}",
        f"python -m {long}",
        "x --token " + "y " * 3000,
        "(" * 900,
    ]
    history, transcript = History(home), Transcript(home, project=f"/{long}")
    transcript.install_hook()
    for number, command in enumerate(commands):
        at = NOON + number * HOUR
        transcript.call(command, at=at)
        transcript.hook(transcript.call(command, ran="", at=at + MINUTE), at + MINUTE, durationMs=10**11)
        history.run(command, (MAX_COUNT, 0), at + 10 * MINUTE, f"/{long}")
        history.run(command, (0, MAX_COUNT), at + 11 * MINUTE)
    transcript.line(
        "assistant", NOON, message={"id": "a", "model": long, "usage": {"input_tokens": MAX_COUNT}}
    )
    Importer(laptop, Labels("laptop", agent=long[:100])).home(Home(home))
    Importer(laptop, Labels("laptop")).file(RECORDINGS / "rtk-gain/1.1.0/gain-all.json")
    assert team.push(laptop).entries > 3 * len(commands)
    assert total(team.ledger, Filter()) == total(laptop, Filter())


@pytest.mark.parametrize("batch_bytes", [1000, 10**6])
def test_a_refused_day_holds_back_no_other(team, laptop, batch_bytes):
    work(laptop, days=[0, 1, 2])
    with laptop.write() as connection:
        first = tables.entries.c.time_us.between(NOON + DAY, NOON + DAY + SECOND)
        connection.execute(tables.entries.update().where(first).values(rtk_input=10**13))
    pushed = team.push(laptop, batch_bytes=batch_bytes)
    assert (pushed.days, list(pushed.refused)) == (2, [FIRST_DAY + timedelta(1)])
    assert "rtk_input" in pushed.refused[FIRST_DAY + timedelta(1)]
    assert rows_of(team.ledger) == rows_of(laptop)[:5] + rows_of(laptop)[10:]


def test_only_days_that_differ_are_sent(team, laptop):
    work(laptop, days=range(120), calls=range(1))
    assert (team.push(laptop).days, team.push(laptop).days) == (120, 0)
    rebuild(laptop)
    assert team.push(laptop).days == 0
    work(laptop, days=[3, 200], calls=range(2))
    assert team.push(laptop).days == 2
    rebuild(team.ledger)
    assert figures_of(team.ledger) == figures_of(laptop)


def test_logs_that_arrive_later_replace_the_bare_rows(team, laptop):
    work(laptop, logs=False)
    team.push(laptop)
    work(laptop)
    assert team.push(laptop).kept == []
    assert figures_of(team.ledger) == figures_of(laptop)


def test_a_large_day_appears_whole_or_not_at_all(team, laptop):
    class Dropping(Server):
        posts = 0

        def post(self, *arguments):
            self.posts += 1
            if self.posts == 5:
                raise Unreachable("the line dropped")
            return super().post(*arguments)

    work(laptop, calls=range(3))
    team.push(laptop)
    before = figures_of(team.ledger)
    work(laptop, calls=range(60))
    with pytest.raises(Unreachable):
        Sender(laptop, Dropping(team.url, team.token), "laptop", batch_bytes=3000).push()
    assert len(rows_of(team.ledger, "pending_parts")) == 2
    assert figures_of(team.ledger) == before
    assert team.push(laptop, batch_bytes=3000).entries == 60
    assert figures_of(team.ledger) == figures_of(laptop)
    assert rows_of(team.ledger, "pending_parts") == []


def test_a_server_restored_from_a_backup_catches_up(team, laptop, tmp_path):
    work(laptop, days=[0, 1])
    team.push(laptop)
    back_up(team.ledger, tmp_path / "backup.db")
    work(laptop, days=[1, 2], calls=range(9))
    team.push(laptop)
    with open_ledger(tmp_path / "backup.db") as restored, serving(restored) as again:
        assert again.push(laptop).days == 2
        assert figures_of(restored) == figures_of(laptop)


def test_a_ledger_that_lost_data_takes_none_from_the_server(team, laptop, tmp_path):
    work(laptop, days=[0, 1, 2])
    team.push(laptop)
    with open_ledger(tmp_path / "new.db") as new:
        work(new, days=[1], logs=False)
        work(new, days=[2, 3], calls=range(8))
        pushed = team.push(new)
        assert (pushed.days, pushed.server_only, pushed.kept) == (2, 1, [FIRST_DAY + timedelta(1)])
        work(laptop, days=[2, 3], calls=range(8))
        assert figures_of(team.ledger) == figures_of(laptop)
        assert team.push(new, since=FIRST_DAY + timedelta(2)).kept == []
        assert team.push(new, replace=True).days == 1
        assert total(team.ledger, Filter(agent="unattributed")).entries == 4


def test_the_same_ledger_rolled_back_is_noticed(team, laptop):
    work(laptop, calls=range(2))
    team.push(laptop)
    laptop.close()
    with open(laptop.name, "rb") as file:
        older = file.read()
    work(laptop, calls=range(6))
    team.push(laptop)
    laptop.close()
    with open(laptop.name, "wb") as file:
        file.write(older)
    assert team.push(laptop).kept == [FIRST_DAY]
    assert len(rows_of(team.ledger)) == 6


def test_a_machine_that_changed_its_name_takes_nothing_from_the_server(team, laptop):
    work(laptop, host="old-name", calls=range(3))
    team.push(laptop, chosen_host="old-name")
    work(laptop, host="new-name", calls=range(3, 9))
    assert team.push(laptop, chosen_host="new-name").kept == [FIRST_DAY]
    assert total(team.ledger, Filter()) == total(laptop, Filter(host="old-name"))


def test_the_token_names_the_host(team, laptop):
    work(laptop)
    work(laptop, host="vps", calls=range(2))
    as_ann = team._replace(token=token_for(team.ledger, "ann")).push(laptop)
    assert (as_ann.host, as_ann.label, as_ann.unsent_hosts) == ("ann", "laptop", ["vps"])
    team._replace(token=token_for(team.ledger, "vps")).push(laptop)
    assert [row[1] for row in rows_of(team.ledger)].count("ann") == 5
    assert total(team.ledger, Filter(host="vps")) == total(laptop, Filter(host="vps"))
    with pytest.raises(BadInput, match="--host: 'laptop', 'vps'"):
        team.push(laptop, chosen_host="typo")


def test_families_only_sends_no_argument_and_no_path(team, laptop):
    work(laptop, project="/srv/shop")
    work(laptop, project="/srv/blog", calls=range(5, 9))
    team.push(laptop)
    assert team.push(laptop, families_only=True).days == 1
    held = repr(figures_of(team.ledger))
    assert "git diff" in held and "tiny.gguf" in held
    assert not [word for word in ("/", "shop", "blog", "file", "call_") if word in held]
    assert total(team.ledger, Filter()) == total(laptop, Filter())
    sent, own = (sum(row[6] for row in rows_of(each, "usage")) for each in (team.ledger, laptop))
    assert sent == own > 0
    assert team.push(laptop, families_only=True).days == 0


def test_tokens_of_another_encoding_are_not_added(team, laptop, tmp_path):
    with Ledger(str(tmp_path / "other.db"), laptop.zone, "o200k_base") as other:
        work(other)
        with pytest.raises(Refused, match="counts tokens in cl100k_base_offline, not o200k_base"):
            team.push(other)
    assert rows_of(team.ledger) == []


def test_what_the_server_imported_itself_is_not_overwritten(team, laptop):
    work(team.ledger, project="/srv/server")
    before = figures_of(team.ledger)
    work(laptop)
    assert team.push(laptop).kept == [FIRST_DAY]
    with pytest.raises(Refused, match="server's own ledger"):
        team.push(team.ledger, families_only=True)
    team.site.imports.watching, team.site.settings.host = True, "laptop"
    with pytest.raises(Refused, match="imports its own files as 'laptop'"):
        team.push(laptop, replace=True)
    assert figures_of(team.ledger) == before


def test_a_renamed_host_goes_on_pushing_with_its_old_token(team, laptop, home):
    History(home).run()
    import_home(laptop, home)
    team.push(laptop)
    History(home).run(at=NOON)
    import_home(laptop, home, host="desk")
    pushed = Sender(laptop, Server(team.url, team.token), "desk").push()
    assert (pushed.label, pushed.kept, pushed.unsent_hosts) == ("desk", [], [])
    assert total(team.ledger, Filter()) == total(laptop, Filter())
