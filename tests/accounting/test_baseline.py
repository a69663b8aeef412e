"""Our before against the truth: each command runs both raw and through the real rtk."""

import pytest

from tests.builders import History, Transcript, fresh_entries, pick
from tests.live_session import LiveSession
from tests.projects import make_project

# rtk rounds both of its counts up to four bytes, and a match's line number can be longer than we assume.
EXACT = [
    "git status",
    "git status -s",
    "git diff HEAD~5",
    "git show --stat",
    "git log --oneline -5",
    "git branch -a",
    "ls",
    "ls -a src",
    "ls -l",
    "ls -la src",
    "ls src/*.py",
    "ls && ls src",
    "ls -a; echo ---; ls -a src",
    "cat README.md",
    "cat src/part1.py src/part2.py",
    "cat src/part1*.py",
    "head README.md",
    "head -n 5 README.md",
    "tail -20 README.md",
    "grep line README.md",
    "grep -n line README.md",
    "grep -c line README.md",
    "grep -r value src",
    "grep -rl value src",
    "grep -n -C1 '0 of' README.md",
    "grep -rn value src; grep line README.md",
    "wc -l src/*.py",
]
UNDERSTATED = ["git log", "git log -5", "git log --graph -5", "git status && git log -3"]
UNPROVEN = [
    "git branch",
    "ls -F",
    "grep -rn '10 of' README.md",
    "cat -n README.md",
    "cat README.md | grep line",
    "find src -type f",
    "diff src/part1.py src/part2.py",
]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Return each command's entries, with the size of its raw output."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        session = LiveSession(home, make_project(home / "shop"))
        commands = [*EXACT, *UNDERSTATED, *UNPROVEN]
        raw = [len(session.plain(command).encode()) for command in commands]
        for command in commands:
            session.bash(command)
    calls = {}
    for entry in fresh_entries(home, home / "ledgers"):
        calls.setdefault(entry.call_id, []).append(entry)
    assert "" not in calls, "a row of rtk's was left unattributed"
    return dict(zip(commands, zip(calls.values(), raw, strict=True), strict=True))


@pytest.mark.parametrize("command", EXACT)
def test_before_is_the_raw_output(command, compared):
    found, raw = compared[command]
    assert sum(pick(found, "before_bytes")) == pytest.approx(raw, abs=8, rel=0.02)
    assert "unproven" not in pick(found, "evidence")


@pytest.mark.parametrize("command", UNDERSTATED)
def test_a_long_log_is_never_overstated(command, compared):
    found, raw = compared[command]
    assert sum(pick(found, "after_bytes")) < sum(pick(found, "before_bytes")) <= raw


@pytest.mark.parametrize("command", UNPROVEN)
def test_an_unsound_baseline_books_nothing(command, compared):
    assert pick(compared[command][0], "evidence", "saved_tokens") == [("unproven", 0)]


@pytest.mark.parametrize("command", ["head README.md", "head -n 5 README.md", "tail -20 README.md"])
def test_head_and_tail_save_nothing_whatever_rtk_claims(command, compared):
    [entry], _ = compared[command]
    assert (entry.evidence, entry.saved_tokens) == ("derived", 0)
    assert entry.claimed_tokens > 1000


@pytest.mark.parametrize(
    ("asked", "ran", "row", "tokens", "output"),
    [
        ("head a", "rtk read a", "cat a", (500, 500), "x" * 2000),
        ("head -5 a", "rtk read a --max-lines 5", "cat a", (500, 10), "x" * 40),
        ("grep -c x a", "rtk grep -c x a", "grep -rn 'x' a", (1900, 10), "300 matches in 1F:\n\n[file] a"),
        ("grep -m 40 x a", "", "grep -rn 'x' a", (2600, 7), "300 matches in 1 files:\n\na"),
        ("diff a b", "rtk diff a b", "diff a b", (3000, 6), "x" * 24),
        ("git diff --name-only", "", "git diff --name-only", (12, 9), "x" * 32),
        ("ls -l", "rtk ls -l", "ls -la .", (200, 30), "x" * 120),
    ],
    ids=range(7),
)
def test_where_an_old_release_runs_another_command(asked, ran, row, tokens, output, home):
    Transcript(home).call(asked, output, ran or None)
    History(home, legacy=True).run(row, tokens)
    assert pick(fresh_entries(home, home / "ledgers"), "evidence", "saved_tokens") == [("unproven", 0)]


@pytest.mark.parametrize(
    ("command", "output", "tokens"),
    [("git diff --cached", "(Bash completed with no output)", 0), ("git add .", "x" * 34, 9)],
)
def test_a_silent_command_would_have_brought_the_agents_notice(command, output, tokens, home):
    Transcript(home).call(command, output)
    History(home).run(command, (1, tokens))
    assert pick(fresh_entries(home, home / "ledgers"), "before_bytes") == [31]


@pytest.mark.parametrize(
    ("command", "tokens", "evidence", "saved"),
    [
        ("cargo test", (1000, 100), "reported", 900),
        ("cargo test", (50_000, 100), "reported", 7400),
        ("cargo test", (100, 120), "reported", -20),
        ("cat README.md", (6000, 50), "unproven", 0),
        ("ls src", (600, 200), "unproven", 0),
        ("ls -la", (600, 200), "reported", 400),
        # What 0.x stores for any `ls`, in a history that 1.x has since taken over.
        ("ls -la src", (600, 200), "unproven", 0),
        ("go test ./...", (9000, 20), "unproven", 0),
    ],
)
def test_a_row_with_no_log(command, tokens, evidence, saved, home):
    History(home).run(command, tokens)
    assert pick(fresh_entries(home, home / "ledgers"), "evidence", "saved_tokens") == [(evidence, saved)]


def test_a_fallback_to_another_program_is_not_the_command_unchanged(home):
    Transcript(home).call("rg --no-heading x", "grep: unrecognized option", "rtk grep --no-heading x")
    History(home, legacy=True).run("grep --no-heading x", (0, 0), form="rtk fallback: grep --no-heading x")
    assert pick(fresh_entries(home, home / "ledgers"), "outcome", "evidence") == [("fail_open", "unproven")]
