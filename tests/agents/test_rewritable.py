import subprocess

import pytest

from rtk_ledger.text.rewritable import surely_rewritten


@pytest.mark.parametrize(
    "command",
    ["git status", "cd a && ls -la", "cat a b", "rg -l a", "find . -name '*.py'", "head -5 a", "tail -n 5 a"],
)
def test_the_real_rtk_rewrites_what_we_are_sure_of(command):
    assert surely_rewritten(command)
    assert (
        "rtk "
        in subprocess.run(["rtk", "rewrite", command], capture_output=True, text=True, check=False).stdout
    )


@pytest.mark.parametrize(
    "command",
    ["git log | head -3", "git diff > d", "head -n 5 a", "tail -f a", "RTK_DISABLED=1 ls", "rtk ls"],
)
def test_forms_that_some_release_leaves_alone_are_doubtful(command):
    assert not surely_rewritten(command)
