"""Chooses what an audit runs."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from rtk_ledger.measure.proof import Proven, prove
from rtk_ledger.measure.skipped import Skipped

_ANYWHERE = ("ls", "ls -la", "find . -maxdepth 3 -type f")
_IN_A_REPOSITORY = (
    "git status",
    "git diff",
    "git log -n 20",
    "git log --oneline -n 20",
    "git branch",
    "git show",
)
_ON_A_FOLDER = ("ls {}", "grep -rn TODO {}")
_ON_A_FILE = ("cat {}", "head -20 {}", "grep e {}", "grep e {} | tail -1")
_USUAL_FOLDERS = ("src", "lib", "app", "tests", "docs")
_TEXT_SUFFIXES = (".md", ".rst", ".txt", ".toml", ".py", ".js", ".ts", ".rs", ".go")


class Wanted(Protocol):
    command: str
    directory: str
    doubt: str


class Skip(NamedTuple):
    command: str
    reason: str


class Plan(NamedTuple):
    proven: list[Proven]
    skipped: list[Skip]


def plan(wanted: Iterable[Wanted], limit: int) -> Plan:
    """Take commands in order until `limit` pipelines are proven read-only. Nothing runs."""
    proven: dict[tuple[str, str], Proven] = {}
    skipped: list[Skip] = []
    for each in wanted:
        if len(proven) >= limit:
            break
        try:
            if each.doubt:
                raise Skipped(each.doubt)
            proven |= {(found.text, found.directory): found for found in prove(each.command, each.directory)}
        except Skipped as reason:
            skipped.append(Skip(each.command, str(reason)))
    return Plan(list(proven.values())[:limit], list(dict.fromkeys(skipped)))


def standard_commands(directory: Path) -> list[str]:
    """What agents commonly ask, aimed at a folder and a text file that this directory has."""
    visible = sorted(path for path in directory.iterdir() if not path.name.startswith((".", "-")))
    folders = sorted(filter(Path.is_dir, visible), key=lambda path: path.name not in _USUAL_FOLDERS)
    files = [path for path in visible if path.suffix in _TEXT_SUFFIXES and path.is_file()]
    files.sort(key=lambda path: path.stem.upper() != "README")
    in_repository = any((folder / ".git").exists() for folder in (directory, *directory.parents))
    return [
        *_ANYWHERE,
        *(_IN_A_REPOSITORY if in_repository else ()),
        *(form.format(shlex.quote(path.name)) for path in folders[:1] for form in _ON_A_FOLDER),
        *(form.format(shlex.quote(path.name)) for path in files[:1] for form in _ON_A_FILE),
    ]
