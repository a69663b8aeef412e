"""What a check reports."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rtk_ledger.text.redact import redact


class Finding(Struct, frozen=True):
    level: Literal["ok", "note", "broken"]
    text: str
    fix: str = ""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str, fix: str = "") -> Finding:
    """Worth knowing, but it may be just what the user wants."""
    return Finding("note", text, fix)


def broken(text: str, fix: str) -> Finding:
    return Finding("broken", text, fix)


def hook_found(path: Path, command: str) -> Finding:
    """People paste doctor's output into bug reports, and a hook's command can set a key."""
    return ok(f"{path} runs `{redact(command)}`.")


def unreadable(path: Path, fault: object) -> Finding:
    return broken(f"Cannot read {path}: {fault}", "Correct that file.")


def syntax_fault(path: Path, parse: Callable[[str], object]) -> Finding | None:
    """Agents and rtk pass over a settings file that they cannot parse, and so does the import."""
    try:
        if path.is_file():
            parse(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return unreadable(path, error)
    return None
