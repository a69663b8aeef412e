"""Keeps git from starting any program that a repository's config or attributes name, and from writing.

All of it travels in the environment, so it holds as well for the git that rtk starts and in submodules.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rtk_ledger.measure.process import Limits, Stage, run
from rtk_ledger.measure.skipped import Skipped

# Stands in for every such program. It cannot exist, and git names it when it wanted one.
_REFUSED = "/dev/null/rtk-ledger-refused"
_COMPLAINT = re.compile(rf"{_REFUSED}'?: ")
_MAX_REPOSITORIES = 100
_LISTING_BYTES = 128 * 2**20

_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops the lazy fetch of releases that lack the variable above
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_PAGER": "cat",  # git takes this to mean no pager
}
_SETTINGS = {
    "core.fsmonitor": "",
    "core.hookspath": os.devnull,
    "core.splitindex": "false",
    "diff.submodule": "short",
    "status.submodulesummary": "false",
    "submodule.recurse": "false",
    "gpg.program": _REFUSED,
    "gpg.openpgp.program": _REFUSED,
    "gpg.x509.program": _REFUSED,
    "gpg.ssh.program": _REFUSED,
}
# Settings that name a program under a name of the repository's choosing, or whose mere presence counts.
_NAMES_A_PROGRAM = re.compile(
    r"diff\.external|diff\..*\.(?:command|textconv)|filter\..*\.(?:clean|smudge|process)|merge\..*\.driver"
    r"|hook\..*\.command",
    re.DOTALL,
)


def guarded(directory: str, base: Mapping[str, str], scratch: Path, limits: Limits) -> dict[str, str]:
    """Return the environment in which git is safe to run in this directory."""
    probe = _Probe({**base, **_VARIABLES, **_as_variables(_SETTINGS)}, Limits(limits.seconds, _LISTING_BYTES))
    if probe.ask(directory, "config", "--get", "gpg.program") != f"{_REFUSED}\n":
        raise Skipped("git cannot be made safe here: its config is unreadable, or it is older than 2.31")
    index = probe.ask(directory, "rev-parse", "--git-path", "index")
    if index is None:
        raise Skipped("its directory is no git repository")
    settings = _SETTINGS | dict.fromkeys(probe.program_settings(directory), _REFUSED)
    # `git diff` refreshes the index whatever GIT_OPTIONAL_LOCKS says, so git gets a copy.
    copy = os.path.join(tempfile.mkdtemp(dir=scratch), "index")
    original = os.path.join(directory, index.removesuffix("\n"))
    if os.path.isfile(original):
        with suppress(FileNotFoundError):
            shutil.copy2(original, copy)
    return {**base, **_VARIABLES, **_as_variables(settings), "GIT_INDEX_FILE": copy}


def was_refused(output: str) -> bool:
    """Return whether git wanted one of those programs, so that its output is not the usual one."""
    return bool(_COMPLAINT.search(output))


class _Probe:
    """Asks git about a repository with commands that read no file's content."""

    def __init__(self, environment: Mapping[str, str], limits: Limits) -> None:
        self._environment = environment
        self._limits = limits

    def ask(self, directory: str, *arguments: str) -> str | None:
        stage = Stage(["git", *arguments], self._environment)
        done = run([stage], directory, self._limits, stderr=False)
        return None if done.statuses[0] else os.fsdecode(done.output)

    def program_settings(self, directory: str) -> list[str]:
        """git looks into each submodule under that submodule's own config, so those count too."""
        names: list[str] = []
        repositories: list[tuple[str, tuple[str, ...]]] = [(directory, ())]
        for folder, options in repositories:
            listed = self._list(folder, *options, "config", "--list", "--name-only", "-z")
            names += filter(_NAMES_A_PROGRAM.fullmatch, listed)
            repositories += [(each, ("--git-dir=.git",)) for each in self._submodules(folder, options)]
            if len(repositories) > _MAX_REPOSITORIES:
                raise Skipped(f"its repository has more than {_MAX_REPOSITORIES} submodules to check")
        return names

    def _submodules(self, folder: str, options: tuple[str, ...]) -> set[str]:
        top = self.ask(folder, *options, "rev-parse", "--show-toplevel")
        if top is None:
            return set()  # without a working tree, git enters no submodule
        files = self._list(folder, *options, "ls-files", "--stage", "--full-name", "-z", "--", ":/")
        links = (line.partition("\t")[2] for line in files if line.startswith("160000 "))
        paths = {os.path.join(top.removesuffix("\n"), link) for link in links}
        return {path for path in paths if os.path.exists(os.path.join(path, ".git"))}

    def _list(self, folder: str, *arguments: str) -> list[str]:
        if (listed := self.ask(folder, *arguments)) is None:
            raise Skipped("git cannot read the config or index of its repository")
        return listed.split("\0")


def _as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for at, (name, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{at}": name, f"GIT_CONFIG_VALUE_{at}": value}
    return variables
