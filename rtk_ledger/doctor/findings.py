"""What a check reports."""

from typing import Literal

from msgspec import Struct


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
