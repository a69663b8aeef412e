import json
import tomllib
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.queries.exclusions import advise, as_toml
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.regressions import regressions
from rtk_ledger.queries.totals import Totals, total
from rtk_ledger.records import DAY, HOUR, Entry
from rtk_ledger.store.entries import writing_entries
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.family import command_family
from rtk_ledger.text.times import day_start
from tests.projects import configure_rtk, rewrite
from tests.support import RECORDINGS, cli, exported, summary

FIRST = date(2026, 3, 2)


def entry(day, command, before, after, kind="tiny", **fields):
    named = {"host": "laptop", "agent": "codex", "project": "/shop", "evidence": "measured"} | fields
    return Entry(
        time_us=day_start(FIRST) + day * DAY + 23 * HOUR,
        seq=0,
        command=command,
        family=command_family(command),
        outcome="rewritten",
        basis="measurement",
        before_bytes=4 * before,
        after_bytes=4 * after,
        before_tokens=before,
        after_tokens=after,
        saved_tokens=before - after,
        rtk_rows=1,
        regression=kind if after > before else "",
        **named,
    )


def holding(tmp_path, entries, zone="UTC"):
    ledger = Ledger(str(tmp_path / "ledger.db"), ZoneInfo(zone))
    with ledger.write() as connection, writing_entries(connection) as writer:
        for day in {each.time_us // DAY for each in entries}:
            batch = [each for each in entries if each.time_us // DAY == day]
            for seq, each in enumerate(batch):
                each.seq, each.time_us = seq, each.time_us + seq
            writer.replace("laptop", day * DAY, (day + 1) * DAY, [batch], [])
    return ledger


@pytest.fixture
def ledger(tmp_path):
    entries = [
        entry(0, "ls", 10, 30),
        entry(0, "grep a big", 5000, 100, agent="hermes", project="/other"),
        entry(1, "ls -la", 50, 45),
        entry(1, "cat huge", 500, 500, spilled=1, reopened=1),
        entry(1, "cat huge", 500, 500, spilled=1),
        entry(7, "ls src", 100, 140, rtk_version="1.1.0"),
        entry(7, "ls | head", 9, 9, evidence="unproven"),
        entry(8, "grep -r a .", 550, 1550, "agent_limit"),
        entry(8, "grep a small", 0, 200, "going_back"),
    ]
    with holding(tmp_path, entries) as opened:
        yield opened


def test_kinds_families_and_the_fix(ledger):
    found = regressions(ledger, Filter())
    kinds = {kind.kind: (kind.count, kind.lost_tokens) for kind in found.kinds}
    assert kinds == {"tiny": (2, 60), "agent_limit": (1, 1000), "going_back": (1, 200), "grew": (0, 0)}
    assert (found.spilled, found.reopened, found.reopened_share) == (2, 1, 0.5)
    grep, ls = found.families
    assert (grep.count, grep.entries, grep.lost_tokens, grep.saved_tokens, grep.excluded) == (
        2,
        3,
        1200,
        3700,
        False,
    )
    assert (ls.first_seen, ls.rtk_version, ls.saved_tokens, ls.excluded) == (FIRST, "1.1.0", -55, True)
    assert (ls.example.command, ls.example.before_bytes, ls.example.after_bytes) == ("ls src", 400, 560)
    assert (found.fix.kept_tokens, found.fix.unproven) == (55, 1)
    assert tomllib.loads(found.fix.toml) == {"hooks": {"exclude_commands": ["ls"]}}
    assert len(found.points) == 6


def test_a_blocked_call_does_not_hide_a_proven_loss(tmp_path):
    blocked = entry(0, "ls", 9, 9, evidence="unproven")
    blocked.outcome, blocked.rtk_rows = "blocked", 0
    with holding(tmp_path, [entry(0, "ls", 10, 30), blocked]) as ledger:
        assert regressions(ledger, Filter()).fix.families == ["ls"]


@pytest.mark.parametrize(
    "where",
    [
        Filter(since=date(2026, 3, 9)),
        Filter(agent="codex"),
        Filter(project="/shop"),
        Filter(family="grep", regression="agent_limit"),
        Filter(regression="any", evidence="measured", outcome="rewritten"),
    ],
    ids=lambda where: "-".join(where.parameters()),
)
def test_a_filter_that_shows_only_losses_does_not_condemn_a_winner(where, ledger):
    found, sums = regressions(ledger, where), total(ledger, where)
    assert (found.count, found.lost_tokens) == (sums.regressions, sums.lost_tokens)
    assert (found.families[0].family, found.families[0].overall_saved_tokens) == ("grep", 3700)
    assert "grep" not in found.fix.families
    assert "grep a big" not in {point.command for point in found.points}


def test_a_week_keeps_its_own_figures_and_the_true_first_day(ledger):
    [ls] = regressions(ledger, Filter(date(2026, 3, 9), date(2026, 3, 9))).families
    assert (ls.lost_tokens, ls.first_seen) == (40, FIRST)
    assert regressions(ledger, Filter(until=FIRST)).families[0].example.command == "ls"


@pytest.mark.parametrize("where", [Filter(agent="nobody"), Filter(cause="any"), Filter(outcome="fail_open")])
def test_no_regressions_give_an_empty_answer(where, ledger):
    found = regressions(ledger, where)
    assert (found.count, found.families, found.points, found.fix.toml) == (0, [], [], "")


def test_days_follow_the_zone_and_the_sample_is_bounded(tmp_path):
    many = [entry(0, f"tool{n % 40}", 50 + n % 7 * 20, 100) for n in range(6000)]
    with holding(tmp_path, [*many, entry(0, "ls", 1, 9000)], "Asia/Kolkata") as ledger:
        found = regressions(ledger, Filter())
    assert {family.first_seen for family in found.families} == {date(2026, 3, 3)}
    assert 200 < len(found.points) <= 550
    assert found.points[0].command == "ls"


def losing(*families):
    return dict.fromkeys(families, Totals(rtk_rows=1, after_tokens=10))


@pytest.mark.parametrize(
    ("loser", "winning_command"),
    [("git", "git log"), ("python", "python -m pytest"), ("npm", "npm run build"), ("tsc", "pnpm tsc")],
)
def test_a_rule_that_would_catch_a_winner_is_withheld(loser, winning_command, home):
    sums = losing(loser) | {command_family(winning_command): Totals(rtk_rows=1, before_tokens=10)}
    assert advise(sums, sums).rules == []
    assert rewrite(winning_command, home) != winning_command
    configure_rtk(home, as_toml([loser]))
    assert rewrite(winning_command, home) == winning_command


SPELLINGS = {
    "ls": ["ls", "ls -la src", "cd src && ls"],
    "cat": ["cat a.py"],
    "head": ["head -5 a.py", "head -n 5 a.py"],
    "tail": ["tail -5 a.py"],
    "grep": ["grep a b | tail -1"],
    "rg": ["rg a"],
    "git status": ["git status -s", "git -C src status", "git --no-pager status", "LANG=C git status"],
    "git log": ["git log", "git -C src log status"],
    "pytest": ["pytest -x", "python -m pytest", "python3 -m pytest", "uv run pytest"],
    "pip list": ["pip list", "pip3 list"],
    "pnpm install": ["pnpm install", "pnpm --filter web install"],
    "aws s3": ["aws s3 ls", "aws --profile dev s3 ls"],
    "cargo test": ["cargo test --all"],
    "tsc": ["tsc", "npx tsc"],
}


@pytest.mark.parametrize("family", SPELLINGS)
def test_the_real_rtk_obeys_the_lines_for_that_family_alone(family, home):
    assert {command_family(command) for command in SPELLINGS[family]} == {family}
    configure_rtk(home, advise(losing(family), losing(family)).toml)
    every = [command for commands in SPELLINGS.values() for command in commands]
    assert [command for command in every if rewrite(command, home) == command] == SPELLINGS[family]


@given(st.lists(st.text(), unique=True))
def test_any_rule_stays_one_printable_toml_string(rules):
    text = as_toml(rules)
    assert tomllib.loads(text) == {"hooks": {"exclude_commands": rules}}
    assert text.replace("\n", "").isprintable()


def test_the_command_agrees_with_the_export_and_keeps_the_users_rules(home):
    assert "No regressions" in cli("regressions").stdout
    cli("import", "--home", RECORDINGS / "claude-code/rtk-1.1.0/home")
    found = json.loads(cli("regressions", "--format", "json").stdout)
    losses = [int(row["saved_tokens"]) for row in exported() if int(row["saved_tokens"]) < 0]
    assert (found["count"], found["lost_tokens"]) == (len(losses), -sum(losses))
    assert {"tiny", "agent_limit"} <= {kind["kind"] for kind in found["kinds"] if kind["count"]}
    kept = [-summary("--family", family)["saved_tokens"] for family in found["fix"]["families"]]
    assert sum(kept) == found["fix"]["kept_tokens"] > 0
    configure_rtk(home, as_toml(["curl"]))
    printed = cli("regressions").stdout
    pasted = tomllib.loads(printed[printed.index("[hooks]") :])
    assert pasted["hooks"]["exclude_commands"] == ["curl", *found["fix"]["rules"]]
