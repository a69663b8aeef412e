"""Measuring with the real rtk, compared with what a real shell prints."""

import os
import time

import pytest

from rtk_ledger.measure.api import measure, measure_after_run
from rtk_ledger.measure.process import Limits, Stage, run
from rtk_ledger.measure.proof import prove
from rtk_ledger.measure.skipped import Skipped
from tests.projects import configure_rtk, make_project, rewrite, shell, snapshot


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("measure") / "shop")


def put_on_path(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"


@pytest.mark.parametrize(
    "command",
    [
        "ls src",
        "git branch",
        "git status",
        "git diff",
        "git -C src log",
        "grep line README.md | tail -1",
        "grep absent README.md",
        "cat README.md | grep '7 of'",
        "head -5 README.md",
        "wc -l src/part1*.py",
        "find . -name '*.py'",
    ],
)
def test_both_sides_are_exact(command, project, tokenizer):
    [found] = measure_after_run(command, str(project), tokenizer)
    raw, filtered = (shell(each, project, check=False) for each in (command, rewrite(command, project)))
    assert (found.command, found.project, found.rtk_version) == (command, str(project), "1.1.0")
    assert (found.raw_bytes, found.raw_tokens) == (len(raw.encode()), tokenizer.count(raw))
    assert (found.filtered_bytes, found.filtered_tokens) == (
        len(filtered.encode()),
        tokenizer.count(filtered),
    )
    booked = shell("rtk gain --format json", project)
    assert f'"total_input": {found.rtk_input},' in booked
    assert f'"total_output": {found.rtk_output},' in booked


@pytest.mark.parametrize("command", ["grep line README.md", "git log", "ls src"])
def test_rtks_counts_survive_a_reader_that_leaves_first(command, project, tokenizer):
    [whole], [piped] = (
        measure_after_run(each, str(project), tokenizer) for each in (command, f"{command} | head -n 0")
    )
    assert (piped.rtk_input, piped.rtk_output) == (whole.rtk_input, whole.rtk_output)
    assert (piped.raw_bytes, piped.filtered_bytes) == (0, 0)


def test_a_compound_command_is_measured_by_pipeline(project, tokenizer):
    found = measure_after_run("ls && cd src && git ls-files && echo && ls", str(project), tokenizer)
    assert [(each.command, each.project) for each in found] == [
        ("ls", str(project)),
        ("ls", f"{project}/src"),
    ]


def test_one_unproven_step_stops_the_whole_command(project, tokenizer):
    assert measure_after_run("ls && touch tripped", str(project), tokenizer) == []
    assert not (project / "tripped").exists()


@pytest.mark.parametrize("mode", ["sqlite", "tee"])
def test_rtk_keeps_its_config_and_stores_nothing(mode, project, home, tokenizer):
    [usual] = measure_after_run("grep line README.md", str(project), tokenizer)
    configure_rtk(
        home,
        f'[tracking]\nenabled = true\nhistory_days = 90\ndatabase_path = "{home}/moved.db"\n'
        f'[retriever]\nmode = "{mode}"\n'
        "[limits]\ngrep_max_results = 200\ngrep_max_per_file = 3\nstatus_max_files = 15\n"
        "status_max_untracked = 10\npassthrough_max_chars = 2000\n",
    )
    (home / ".claude").mkdir()
    before = snapshot(home)
    [limited] = measure_after_run("grep line README.md", str(project), tokenizer)
    assert limited.filtered_bytes < usual.filtered_bytes / 2
    assert snapshot(home) == before


def test_an_excluded_command_is_skipped(project, home, tokenizer):
    configure_rtk(home, '[hooks]\nexclude_commands = ["ls"]\n')
    with pytest.raises(Skipped, match="rtk leaves it alone"):
        measure(*prove("ls", str(project)), tokenizer)


@pytest.mark.parametrize(
    ("command", "limits", "reason"),
    [
        ("cat README.md", Limits(output_bytes=1000), "more than 1,000 bytes"),
        ("ls gone", Limits(), "now fails"),
    ],
)
def test_what_cannot_be_compared_is_skipped(command, limits, reason, project, tokenizer):
    with pytest.raises(Skipped, match=reason):
        measure(*prove(command, str(project)), tokenizer, limits)


def test_the_time_limit_ends_children_too(tmp_path):
    stage = Stage(["sh", "-c", "(sleep 1; touch late) & sleep 30"], dict(os.environ))
    started = time.monotonic()
    with pytest.raises(Skipped, match=r"more than 0\.2 s"):
        run([stage], str(tmp_path), Limits(seconds=0.2))
    assert time.monotonic() - started < 5
    time.sleep(1.2)
    assert not (tmp_path / "late").exists()


@pytest.mark.parametrize("reply", ["touch tripped", "rtk proxy touch tripped", "rtk ls; touch tripped", ""])
def test_rtks_rewrite_is_checked_too(reply, tmp_path, tokenizer):
    put_on_path(tmp_path, "rtk", f'if [ "$1" = rewrite ]; then echo "{reply}"; else touch tripped; fi')
    with pytest.raises(Skipped, match="another command"):
        measure(*prove("ls", str(tmp_path)), tokenizer)
    assert not (tmp_path / "tripped").exists()


@pytest.mark.parametrize("entry", [".", "", "../tools"])
def test_a_relative_path_entry_starts_nothing(entry, tmp_path, tokenizer, monkeypatch):
    folder = tmp_path / "tools"
    folder.mkdir()
    monkeypatch.chdir(folder)
    usual = os.environ["PATH"]
    for name in ("ls", "rtk"):
        put_on_path(folder, name, ": > tripped")
    os.environ["PATH"] = f"{entry}{os.pathsep}{usual}"
    assert len(measure_after_run("ls", str(folder), tokenizer)) == 1
    assert not (folder / "tripped").exists()
    shell("ls", folder)
    assert (folder / "tripped").exists()


def test_a_projects_own_rtk_pipeline_is_not_loaded(tmp_path, tokenizer):
    (tmp_path / ".rtk").mkdir()
    (tmp_path / ".rtk/pipeline.toml").touch()
    with pytest.raises(Skipped, match="pipelines of its own"):
        measure(*prove("du -s .", str(tmp_path)), tokenizer)
