import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.measure.proof import prove
from rtk_ledger.measure.skipped import Skipped
from rtk_ledger.text.shell import steps
from tests.projects import shell

REFUSED = {
    "ls > out": "a redirection",
    "ls 2>&1": "a redirection",
    "cat < a": "a redirection",
    "ls |& cat": "a redirection",
    "ls $(touch x)": "a substitution",
    'ls "`touch x`"': "a substitution",
    "cat <(touch x)": "a substitution",
    'ls "$HOME"': "a variable",
    "PAGER=x git log": "an assignment",
    "A=1; ls": "an assignment",
    "ls &": "a background job",
    "(ls)": "shell syntax",
    "for f in a; do ls; done": "shell syntax",
    "ls 'open": "not valid",
    "ls ~": "would expand",
    "ls {a,b}": "would expand",
    "grep *** a": "masks",
    "grep password=hunter2 a": "masks",
    "ls \x00": "masks",
    "ls " + "a" * 5000: "too long",
    "./ls": "by a path",
    "env ls": "env is not on",
    "ls; touch x": "touch is not on",
    "ls | tee x": "tee is not on",
    "ls | xargs rm": "xargs is not on",
    "rtk proxy touch x": "proxy is not on",
    "rtk | ls": "runs nothing",
    "": "runs nothing",
    "cd - && ls": "no plain directory",
    "cd gone && ls": "unknown or gone",
    r"find . -exec touch x \;": "find -exec",
    "find . -delete": "find -delete",
    "find . -fprint x": "find -fprint",
    "find . -name -delete": "for an option",
    "find . '-del'ete": "find -delete",
    "rg --pre touch a": "rg --pre",
    "rg --pre=touch a": "rg --pre",
    "rg -nz a": "rg -nz",
    "rg --hostname-bin=touch a": "rg --hostname-bin",
    "grep -e --pre=touch a": "for an option",
    "grep -- --pre=touch a": "grep --pre",
    "grep -Rn a .": "grep -Rn",
    "tail -f a": "tail -f",
    "sort -o x a": "sort -o",
    "sort --out=x a": "sort --out",
    "uniq a x": "may write",
    "tree -o x": "tree -o",
    "git branch topic": "may write",
    "git branch -v topic": "may write",
    "git branch -D": "git branch -D",
    "git diff --output=x": "git diff --output",
    "git log --outp=x": "git log --outp",
    "git diff --ext-diff": "git diff --ext-diff",
    "git log --show-signature": "--show-signature",
    "git log --help": "--help",
    "git -c core.pager=x log": "git -c is not on",
    "git --exec-path=. status": "--exec-path",
    "git -p log": "git -p is not on",
    "git st": "git st is not on",
    "git stash": "git stash is not on",
    "git stash drop": "git stash is not on",
    "cat /dev/null": "a device",
}


@pytest.mark.parametrize(("command", "reason"), REFUSED.items(), ids=lambda value: repr(value[:40]))
def test_refusals_give_their_reason(command, reason, tmp_path):
    with pytest.raises(Skipped, match=re.escape(reason)):
        prove(command, str(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        "ls -la 'two words'",
        r"ls two\ words *.py '*.py' ?.py none*",
        'grep -rnA3 "end$" --include=*.py .',
        r'grep -e "a\|b \"c\"" a.py',
        r"find . \( -name '*.py' -o -mtime -2 \) -type f",
        "git -C . --no-pager log -5 --format='%h %s' HEAD~2 HEAD@{1} -- a.py",
        "tail -n +3 a.py # the rest",
    ],
)
def test_arguments_are_those_that_bash_passes(command, tmp_path):
    for name in ("a.py", "b.py", ".hidden.py"):
        (tmp_path / name).touch()
    [proven] = prove(command, str(tmp_path))
    assert proven.stages == [shell(rf"printf '%s\n' {command}", tmp_path).splitlines()]


def test_a_file_named_like_an_option_is_seen_after_expansion(tmp_path):
    (tmp_path / "--pre=touch").touch()
    with pytest.raises(Skipped, match="rg --pre"):
        prove("rg word *", str(tmp_path))


def test_a_named_pipe_is_never_read(tmp_path):
    os.mkfifo(tmp_path / "queue")
    with pytest.raises(Skipped, match="a pipe"):
        prove("cat q*", str(tmp_path))


def test_a_compound_command_is_split_as_accounting_splits_it(tmp_path):
    (tmp_path / "sub").mkdir()
    command = "ls && cd sub && git log  -3 | head -1; echo ---\ncd .. || git status"
    found = prove(command, str(tmp_path))
    assert [(each.text, each.directory) for each in found] == [
        ("ls", str(tmp_path)),
        ("git log  -3 | head -1", str(tmp_path / "sub")),
        ("git status", str(tmp_path)),
    ]
    assert {each.text for each in found} <= {step.text for step in steps(command)}


def test_a_direct_rtk_call_is_proven_without_rtk(tmp_path):
    [proven] = prove("rtk git log | head", str(tmp_path))
    assert (proven.text, proven.stages) == ("git log | head", [["git", "log"], ["head"]])


@given(st.lists(st.sampled_from(["ls", "git", "rtk", "cd", "-C", "log", *" |&;'\"\\$*-\n#é", " ", " "])))
def test_any_text_is_proven_or_skipped(parts):
    try:
        found = prove("".join(parts), os.path.dirname(__file__))
    except Skipped as reason:
        assert str(reason)
    else:
        assert {stage[0] for each in found for stage in each.stages} <= {"ls", "git"}
