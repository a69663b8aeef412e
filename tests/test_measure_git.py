"""Tripwires: each repository names a program, which plain git starts and measuring must not."""

import os
import shutil

import pytest

from rtk_ledger.measure.api import measure, measure_after_run
from rtk_ledger.measure.proof import prove
from rtk_ledger.measure.skipped import Skipped
from tests.projects import make_project, shell, snapshot

COMMANDS = ["git status", "git diff", "git log -p -3", "git show", "git branch -vv", "git stash list"]
STALE = "touch -d 2021-01-01 README.md"
SIGNED = (
    "git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN {0}-----\\n x\\n -----END {0}-----'"
    " | git hash-object -t commit -w --stdin | xargs git update-ref HEAD"
)
SUBMODULE = "git -c protocol.file.allow=always submodule add -q ../shop-origin lib && git commit -qm lib"
FILTER = f"echo '* filter=Odd.name=' > .gitattributes && git config filter.Odd.name=.clean $WIRE && {STALE}"
TRAPS = {
    "fsmonitor": "git config core.fsmonitor $WIRE",
    "external diff": "git config diff.external $WIRE",
    "diff driver": "echo '* diff=x' > .gitattributes && git config diff.x.command $WIRE",
    "textconv": "echo '* diff=x' > .git/info/attributes && git config diff.x.textconv $WIRE",
    "clean filter": FILTER,
    "user's filter": f"echo '* filter=x' > .gitattributes"
    f" && git config --global filter.x.process $WIRE && {STALE}",
    "included config": "git config -f .git/more diff.external $WIRE && git config include.path more",
    "hook": f"cp $WIRE .git/hooks/post-index-change && {STALE}",
    "gpg": f"{SIGNED.format('PGP SIGNATURE')} && git config log.showSignature 1"
    " && git config gpg.program $WIRE",
    "x509 in a format": f"{SIGNED.format('SIGNED MESSAGE')} && git config format.pretty '%G?'"
    " && git config gpg.x509.program $WIRE",
    "submodule filter": f"{SUBMODULE} && cd lib && {FILTER}",
    "submodule fsmonitor": f"{SUBMODULE} && git -C lib config core.fsmonitor $WIRE",
    "submodule diff": f"{SUBMODULE} && git config diff.submodule diff"
    " && git -C lib config diff.external $WIRE",
    "lazy fetch": "git config remote.origin.promisor true && git config remote.origin.uploadpack $WIRE"
    " && rm .git/objects/$(git rev-parse HEAD:src/part2.py | sed 's,..,&/,')",
}


@pytest.fixture
def wire(tmp_path):
    """A program that leaves a file behind, and the path of that file."""
    program = tmp_path / "wire"
    program.write_text(f"#!/bin/sh\n: > {tmp_path}/tripped\n")
    program.chmod(0o755)
    os.environ["WIRE"] = str(program)
    return tmp_path / "tripped"


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", commits=2)


@pytest.mark.parametrize("trap", TRAPS)
def test_nothing_that_a_repository_names_is_started(trap, project, wire, tokenizer):
    shell(TRAPS[trap], project)
    wire.unlink(missing_ok=True)
    before = snapshot(project)
    found = [each for command in COMMANDS for each in measure_after_run(command, str(project), tokenizer)]
    measure_after_run("git -C shop diff", str(project.parent), tokenizer)
    measure_after_run("git status", str(project / "src"), tokenizer)
    assert not wire.exists()
    assert snapshot(project) == before
    assert "git branch -vv" in [each.command for each in found]
    shell("; ".join(COMMANDS), project, check=False)
    assert wire.exists(), "the trap does not work on plain git"


def test_output_that_needs_such_a_program_is_skipped_with_the_reason(project, wire, tokenizer):
    shell(TRAPS["textconv"], project)
    with pytest.raises(Skipped, match="would start a program"):
        measure(*prove("git diff", str(project)), tokenizer)
    assert measure(*prove("git status", str(project)), tokenizer).raw_bytes == len(
        shell("git status", project)
    )


def test_pagers_aliases_and_variables_start_nothing(project, wire, tokenizer):
    shell("git config core.pager $WIRE; git config pager.status $WIRE; git config alias.st '!$WIRE'", project)
    os.environ.update(dict.fromkeys(["GIT_EXTERNAL_DIFF", "GIT_PAGER", "PAGER"], os.environ["WIRE"]))
    found = [measure_after_run(command, str(project), tokenizer) for command in [*COMMANDS, "git st"]]
    assert [len(each) for each in found] == [1] * len(COMMANDS) + [0]
    assert not wire.exists()


def test_the_index_is_not_refreshed_and_the_output_is_still_exact(project, tokenizer):
    shell(STALE, project)
    before = snapshot(project)
    [found] = measure_after_run("git diff --name-only", str(project), tokenizer)
    assert snapshot(project) == before
    assert found.raw_bytes == len(shell("git diff --name-only", project))
    assert snapshot(project) != before


@pytest.mark.skipif(not shutil.which("rg"), reason="needs ripgrep")
def test_ripgreps_config_starts_nothing(project, wire, tokenizer):
    (project / "rgrc").write_text(f"--pre={os.environ['WIRE']}\n")
    os.environ["RIPGREP_CONFIG_PATH"] = "rgrc"
    assert measure_after_run("rg value src", str(project), tokenizer)
    assert not wire.exists()
    shell("rg value src", project, check=False)
    assert wire.exists()
