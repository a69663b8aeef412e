"""The stored totals, and the pages that rely on them, against the entries themselves."""

import random
from collections import Counter
from datetime import date
from itertools import chain, combinations, starmap
from operator import attrgetter
from zoneinfo import ZoneInfo

import pytest

from rtk_ledger.queries import paging
from rtk_ledger.queries.entries import SORTS, entry_page, stream_entries
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import totals_by
from rtk_ledger.records import DAY, HOUR, MINUTE, Entry
from rtk_ledger.store.entries import writing_entries
from rtk_ledger.text.times import day_start, to_datetime
from tests.support import open_ledger

# Each zone, with a day on which its clocks change, if they do. Santiago's and Havana's change at midnight.
ZONES = [
    ("Europe/Berlin", date(2027, 3, 28)),
    ("America/St_Johns", date(2027, 11, 7)),
    ("America/Santiago", date(2027, 9, 5)),
    ("America/Havana", date(2027, 11, 7)),
    ("Australia/Lord_Howe", date(2027, 4, 4)),
    ("Asia/Kathmandu", date(2027, 1, 1)),
]


def scatter(ledger, day, chance):
    """Replace random stretches of three days, several of them more than once."""
    for _ in range(3):
        with ledger.write() as connection, writing_entries(connection) as writer:
            for _ in range(5):
                host, midnight = chance.choice("ab"), day_start(day) + chance.randint(-1, 1) * DAY
                since, until = (midnight + hour * HOUR for hour in sorted(chance.sample(range(25), 2)))
                times = range(since, until, 15 * MINUTE)
                made = [entry(at + late, host, chance) for at in times for late in (0, 15 * MINUTE - 1)]
                writer.replace(host, since, until, [[each for each in made if chance.random() < 0.7]], [])


def entry(time_us, host, chance):
    before, after = chance.randrange(9), chance.randrange(9)
    kind = chance.choice(["tiny", "tiny", "grew"]) * (after > before)
    cause = chance.choice(["", "", "", "crash"])
    agent, command = chance.choice([*"xy" * 12, "rare"]), "command " + chance.choice([*["1 a"] * 20, "1_%"])
    names = agent, chance.choice(["", "/p", "/q"]), command, chance.choice(["ls", "cat"])
    kinds = "fail_open" if cause else "direct", "derived" if before == after else "reported", "rtk_baseline"
    sizes = 4 * before, 4 * after, before, after, before - after
    return Entry(time_us, host, 0, *names, *kinds, *sizes, 1, regression=kind, cause=cause)


def held(ledger):
    return [
        Entry(*row) for batch in stream_entries(ledger, Filter(), Entry.__struct_fields__) for row in batch
    ]


def assert_cubes_equal_entries(ledger, day):
    facts = [
        (each, {"day": to_datetime(each.time_us, ledger.zone).date().isoformat()}) for each in held(ledger)
    ]
    filters = {
        Filter(): lambda *_: True,
        Filter(family="ls"): lambda each, _: each.family == "ls",
        Filter(project="", host="a"): lambda each, _: (each.project, each.host) == ("", "a"),
        Filter(since=day, until=day): lambda _, its: its["day"] == day.isoformat(),
    }
    for by in chain.from_iterable(combinations(["project", "family", "day"], size) for size in range(4)):
        for where, keeps in filters.items():
            counts, saved = Counter(), Counter()
            for each, its in facts:
                if keeps(each, its):
                    key = tuple(its.get(name) or getattr(each, name) for name in by)
                    counts[key] += 1
                    saved[key] += each.saved_tokens
            found = totals_by(ledger, where, by, ["entries", "before_tokens", "after_tokens"])
            expected = {key: (count, saved[key]) for key, count in counts.items()}
            assert {key: (sums.entries, sums.saved_tokens) for key, sums in found.items()} == expected


@pytest.mark.parametrize(("zone", "day"), ZONES)
def test_every_cube_equals_the_entries_also_after_a_change_of_zone(zone, day, db):
    with open_ledger(db, zone) as ledger:
        scatter(ledger, day, random.Random(zone))
        assert_cubes_equal_entries(ledger, day)
        ledger.zone = ZoneInfo("Pacific/Chatham")
        assert_cubes_equal_entries(ledger, day)


@pytest.mark.parametrize("tried", [0, 2000])
@pytest.mark.parametrize(
    ("filters", "search", "keeps"),
    [
        ({}, "", lambda each: True),
        ({"agent": "x"}, "", lambda each: each.agent == "x"),
        ({"agent": "rare"}, "", lambda each: each.agent == "rare"),
        ({"host": "a", "family": "ls"}, "COMM", lambda each: (each.host, each.family) == ("a", "ls")),
        ({}, "D 1_%", lambda each: each.command == "command 1_%"),
        (
            {"since": ZONES[1][1]},
            "",
            lambda each: each.time_us >= day_start(ZONES[1][1], ZoneInfo(ZONES[1][0])),
        ),
    ],
)
def test_paging_returns_each_entry_once_and_in_order(filters, search, keeps, tried, db, monkeypatch):
    monkeypatch.setattr(paging, "TRIED", tried)
    zone, day = ZONES[1]
    with open_ledger(db, zone) as ledger:
        scatter(ledger, day, random.Random(1))
        admitted = list(filter(keeps, held(ledger)))
        size = len(admitted) // 14 + 1
        for sort, (_, figure, descending) in SORTS.items():
            pages = [entry_page(ledger, Filter(**filters), search, sort, 1, size)]
            while pages[-1].more:
                pages.append(entry_page(ledger, Filter(**filters), search, sort, len(pages) + 1, size))
            expected = sorted(
                admitted, key=attrgetter(figure or "time_us", "time_us", "host"), reverse=descending
            )
            assert [each for page in pages for each in page.entries] == expected
            assert pages[-1].total == len(expected) > 5


def test_whichever_index_serves_a_filter_the_page_is_the_same(db, monkeypatch):
    zone, day = ZONES[0]
    chance = random.Random(2)
    choices = {
        "family": ["ls", "cat"],
        "project": ["", "/p"],
        "agent": ["x", "rare"],
        "evidence": ["derived", "reported"],
        "regression": ["any", "tiny"],
        "cause": ["any"],
        "since": [day],
        "until": [day],
    }
    with open_ledger(db, zone) as ledger:
        scatter(ledger, day, chance)
        for _ in range(200):
            monkeypatch.setattr(paging, "TRIED", chance.choice([0, 2000]))
            monkeypatch.setattr(paging, "_FEW_DAYS", chance.choice([0, 20]))
            for cost in ("_COST_IN_INDEX", "_COST_IN_TABLE"):
                monkeypatch.setattr(paging, cost, chance.choice([1, 50]))
            names = chance.sample(list(choices), chance.randint(1, 3))
            where = Filter(**{name: chance.choice(choices[name]) for name in names})
            search, sort, number = (
                chance.choice(["", "", "1 a"]),
                chance.choice(list(SORTS)),
                chance.randint(1, 3),
            )
            _, figure, descending = SORTS[sort]
            admitted = chain.from_iterable(stream_entries(ledger, where, Entry.__struct_fields__, search))
            expected = sorted(
                starmap(Entry, admitted),
                key=attrgetter(figure or "time_us", "time_us", "host"),
                reverse=descending,
            )
            page = entry_page(ledger, where, search, sort, number, 4)
            assert page.entries == expected[4 * number - 4 : 4 * number], (where, search, sort)
