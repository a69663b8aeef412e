"""Adds a name to `plugins.enabled` in Hermes's config.yaml, or takes it out, and leaves all else as it was.

A YAML writer would lay the whole file out anew, so small edits of the text are tried first. One is used only
if the result parses to exactly the settings that are wanted.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from rtk_ledger.sources.hermes_plugin import yaml_fault

_MARK = "  # added by rtk-ledger"


def plugin_list(text: str, key: str) -> list[Any]:
    """Return `plugins.<key>`. Raises ValueError if the text is not what Hermes expects."""
    names = _plugins(_parse(text)).get(key)
    if not isinstance(names, list | None):
        raise ValueError(f"plugins.{key} is not a list")
    return names or []


def with_plugin(text: str, name: str) -> str:
    names = plugin_list(text, "enabled")
    return text if name in names else _edited(text, [name, *names], _insertions(text, name))


def without_plugin(text: str, name: str) -> str:
    names = plugin_list(text, "enabled")
    rest = [other for other in names if other != name]
    return _edited(text, rest, _deletions(text, name)) if name in names else text


def _parse(text: str) -> dict[Any, Any]:
    try:
        settings = YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        raise ValueError(yaml_fault(error)) from None
    if not isinstance(settings, dict | None):
        raise ValueError("it is not a table of settings")
    return settings or {}


def _plugins(settings: dict[Any, Any]) -> dict[Any, Any]:
    if not isinstance(plugins := settings.get("plugins") or {}, dict):
        raise ValueError("plugins is not a table")
    return plugins


def _all_but_enabled(text: str) -> tuple[dict[Any, Any], dict[Any, Any]]:
    settings = _parse(text)
    return settings | {"plugins": None}, _plugins(settings) | {"enabled": None}


def _edited(text: str, names: list[Any], attempts: Iterator[str]) -> str:
    rest = _all_but_enabled(text)

    def right(attempt: str) -> bool:
        with suppress(ValueError):
            return plugin_list(attempt, "enabled") == names and _all_but_enabled(attempt) == rest
        return False

    for attempt in filter(right, attempts):
        return attempt
    if not right(edited := _rewritten(text, names)):
        raise ValueError("plugins.enabled cannot be changed without changing other settings")
    return edited


def _insertions(text: str, name: str) -> Iterator[str]:
    newline = "\r\n" if "\r\n" in text else "\n"
    # Each pattern ends where the addition goes. Its group is the indentation of what follows.
    gap = r"[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*"
    for pattern, addition in [
        (r"\benabled:\s*\[()(?=\s*\])", name),
        (r"\benabled:\s*\[()", f"{name}, "),
        (rf"\benabled:{gap}(?=( *)- )", f"- {name}{newline}"),
        (rf"(?m)^plugins:{gap}(?=( +)\S)", f"enabled: [{name}]{_MARK}{newline}"),
    ]:
        for found in re.finditer(pattern, text):
            yield text[: found.end()] + found[1] + addition + text[found.end() :]
    section = f"plugins:{_MARK}{newline}  enabled: [{name}]{_MARK}"
    yield text + newline + section if text[-1:] not in ("", "\n") else text + section + newline


def _deletions(text: str, name: str) -> Iterator[str]:
    quoted = rf"""["']?{re.escape(name)}["']?"""
    line = rf" *enabled: \[{quoted}\]{_MARK}"
    for pattern in [
        rf"(?m)^plugins:{_MARK}\r?\n{line}\r?\n",
        rf"\r?\nplugins:{_MARK}\r?\n{line}\Z",
        rf"(?m)^{line}\r?\n",
        rf"(?m)^ *- +{quoted}[ \t]*(?:\r?\n|\Z)",
        rf"{quoted}, ?",
        rf", *{quoted}",
        quoted,
    ]:
        for found in re.finditer(pattern, text):
            yield text[: found.start()] + text[found.end() :]


def _rewritten(text: str, names: list[Any]) -> str:
    """For rare layouts. Comments, quotes and order survive this, though indentation may not."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    settings = yaml.load(text) or {}
    settings["plugins"] = settings.get("plugins") or {}
    settings["plugins"]["enabled"] = names
    written = io.StringIO()
    yaml.dump(settings, written)
    return written.getvalue()
