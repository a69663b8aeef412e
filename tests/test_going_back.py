"""Calls that only fetch what rtk hid, made for real."""

import re
from pathlib import Path

import pytest

from tests.live_session import LiveSession
from tests.projects import make_project
from tests.support import cli, exported, summary

SEARCH = "grep line README.md"


@pytest.fixture
def session(home, tmp_path):
    return LiveSession(home, make_project(tmp_path / "shop", commits=3))


def charged(*filters):
    cli("import")
    found = summary(*filters)
    steps = {step["step"]: step["tokens"] for step in found["bridge"]}
    assert found["claimed_tokens"] + sum(steps.values()) == found["saved_tokens"]
    return -steps["going_back"]


@pytest.mark.parametrize("length", [16, 8])
def test_a_recall_is_charged_to_the_family_that_hid_the_output(length, session, tokenizer):
    key = re.search(r"rtk recall (\w+)", session.bash(SEARCH))[1]
    session.bash("git status")
    recalled = session.bash(f"rtk recall {key[:length]}")
    assert "line 299" in recalled
    assert charged("--family", "grep") == tokenizer.count(recalled)
    assert [entry["family"] for entry in exported("--regression", "going_back")] == ["grep"]


@pytest.mark.parametrize("reader", ["cat", "tail -n +26", "Read"])
def test_a_read_of_rtks_saved_file_is_charged(reader, session, home, tokenizer):
    session.plain("rtk config recall tee")
    saved = re.search(r"\S+/rtk/tee/[\w.-]+", session.bash(SEARCH))[0]
    text = session.read(Path(saved).expanduser()) if reader == "Read" else session.bash(f"{reader} {saved}")
    assert "line 299" in text
    assert charged("--family", "grep") == tokenizer.count(text)


@pytest.mark.parametrize("bypass", ["rtk proxy", "rtk bypass", "RTK_DISABLED=1"])
def test_a_bypassed_repeat_is_charged_once(bypass, session, tokenizer):
    session.bash(SEARCH)
    raw = session.bash(f"{bypass} {SEARCH}")
    session.bash(f"{bypass} {SEARCH}")
    assert charged("--family", "grep") == tokenizer.count(raw)


def test_after_audit_going_back_costs_exactly_the_filtered_output(session, tokenizer):
    filtered = session.bash(SEARCH)
    session.bash(f"rtk proxy {SEARCH}")
    cli("audit", "--yes")
    assert summary()["saved_tokens"] == pytest.approx(-tokenizer.count(filtered), abs=1)


def test_ordinary_work_is_not_charged(session):
    key = re.search(r"rtk recall (\w+)", session.bash(SEARCH))[1]
    session.bash(SEARCH)
    session.bash("rtk proxy grep notes README.md")
    session.bash(f"cd src && rtk proxy {SEARCH}")
    session.bash(f"git commit -qam 'Mention rtk recall {key}' --dry-run")
    assert charged() == 0


def test_a_saved_file_of_unknown_origin_does_not_blame_its_reader(session, home):
    session.plain("rtk config recall tee")
    saved = re.search(r"\S+/rtk/tee/[\w.-]+", session.plain(f"rtk {SEARCH}"))[0]
    session.bash(f"cat {saved}")
    assert charged("--family", "rtk recall") > 0
    assert "Nothing to exclude" in cli("regressions").stdout


def test_a_call_of_several_fetches_is_charged_unless_it_does_other_work(session, tokenizer):
    key = re.search(r"rtk recall (\w+)", session.bash(SEARCH))[1]
    recalled = session.bash(f"rtk recall {key} | head -5; echo ...; rtk recall {key} | tail -5")
    session.bash(f"rtk recall {key}; git status")
    assert charged("--family", "grep") == tokenizer.count(recalled)


def test_a_captured_repeat_costs_only_what_the_agent_lets_through(session):
    (session.project / "README.md").write_text("".join(f"line {number}\n" for number in range(9000)))
    for line in (SEARCH, f"RTK_DISABLED=1 {SEARCH}"):
        printed = cli("run", "-c", line, cwd=session.project).stdout
    assert charged() > 0
    [entry] = exported("--regression", "going_back")
    assert (int(entry["before_bytes"]), int(entry["after_bytes"])) == (len(printed) - 30_000, len(printed))
