"""Says when rtk would certainly have rewritten a command, for logs that keep no trace of the hook."""

import re
from collections.abc import Sequence

from rtk_ledger.text.shell import steps

# Forms that every release from 0.28 on rewrites. Doubtful ones are left out: a wrong "yes" invents a fault.
_REWRITTEN = re.compile(
    r"(?:git (?:status|diff|log|show|branch|add|commit|push|pull|fetch)|cargo (?:build|test|check|clippy)"
    r"|go (?:test|build|vet)|docker (?:ps|images|logs)|kubectl (?:get|logs)|ruff check|ls|pytest)(?: |$)"
    r"|(?:grep|rg) |cat [^-]|find \S+ -(?:name|type) \S+$|(?:head -|tail -(?:n )?)\d+ [^\s-]\S*$"
)
_LEFT_ALONE = re.compile(r"[<>`(){}]|\n|\b(?:for|while|if|case|until)\b|RTK_DISABLED|--help|--version")


def surely_rewritten(command: str, excluded: Sequence[str] = ()) -> bool:
    """`excluded` holds the user's `exclude_commands`: prefixes, or patterns that start with `^`."""
    if _LEFT_ALONE.search(command):
        return False
    for step in steps(command):
        text = " ".join(step.words)
        alone = not (step.diverted or step.fed or step.assignments)
        if alone and _REWRITTEN.match(text) and not any(_excludes(rule, text) for rule in excluded):
            return True
    return False


def _excludes(rule: str, text: str) -> bool:
    if not rule.startswith("^"):
        return f"{text} ".startswith(f"{rule} ")
    try:
        return re.match(rule, text) is not None
    except re.error:
        return True
