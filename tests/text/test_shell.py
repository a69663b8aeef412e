import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.text.family import command_family
from rtk_ledger.text.shell import resolve, steps


@pytest.mark.parametrize(
    ("command", "diverted"),
    [
        ("git status && ls", [False, False]),
        ("git log | head -3", [True, False]),
        ("make && git log 2>&1 | head", [False, True, False]),
        ("git diff > patch; ls", [True, False]),
        ("git diff &> patch", [True]),
        ("git diff 2>/dev/null", [False]),
        ("git diff >&2", [False]),
        ("(ls; git status) | wc", [True, True, False]),
        ("echo 'a | b' $(ls | wc)", [False]),
    ],
)
def test_which_output_goes_elsewhere(command, diverted):
    assert [step.diverted for step in steps(command)] == diverted


@pytest.mark.parametrize(
    ("command", "directory"),
    [
        ("cd src && ls", "/shop/src"),
        ("cd 'my files' && cd ../docs; ls", "/shop/docs"),
        ("(cd src; make); ls", "/shop"),
        ("cd $HOME && ls", ""),
        ("cd - && cd /tmp && ls", "/tmp"),
    ],
)
def test_where_the_last_step_runs(command, directory):
    assert resolve("/shop", steps(command)[-1]) == directory


@pytest.mark.parametrize(
    ("command", "family"),
    [
        ("cd shop && git status -s", "git status"),
        ("git -C shop -c color.ui=never --no-pager log", "git log"),
        ("RUST_LOG=debug cargo +nightly test --all", "cargo test"),
        ("timeout 30s .venv/bin/python3.11 -m pytest -x", "pytest"),
        ("uv run --with rich pytest", "pytest"),
        ("sudo -u bob env A=1 ls -la", "ls"),
        ("bash -lc 'cd x; egrep a b | wc'", "grep"),
        ("rtk read README.md --head-lines 5", "head"),
        ("rtk proxy git diff", "git diff"),
        ("rtk gain", "rtk gain"),
        ("for f in *.py; do wc $f; done", "wc"),
        ("cd shop", "cd"),
        ("", "other"),
        ("$EDITOR notes", "other"),
    ],
)
def test_the_family_is_seen_through_wrappers(command, family):
    assert command_family(command) == family


@pytest.mark.parametrize("unit", ["$(", "|}", "if ", "a|", "`", '"${', "bash -c ", "sudo "])
def test_deep_nesting_still_has_a_family(unit):
    assert 0 < len(command_family(unit * (4000 // len(unit)))) <= 70


def test_a_megabyte_of_pipes_is_parsed_only_up_to_the_cap():
    assert len(steps("cat README.md | " * 65_000)) == pytest.approx(1000, abs=1)


@given(st.lists(st.sampled_from([*"|&;(){}<>'\"`\\\n $é", "cd ", "rtk ", "for ", "do ", "done", "ls"])))
def test_broken_syntax_still_has_a_family(pieces):
    assert command_family("".join(pieces)).isprintable()
