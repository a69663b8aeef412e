"""Where rtk keeps its files on each system, and the settings of its own that matter to us."""

import tomllib
from pathlib import Path
from typing import Any

from rtk_ledger.sources.base import Home
from rtk_ledger.sources.hermes_profiles import profiles

_MACOS = "Library/Application Support"


def config_paths(home: Home) -> list[Path]:
    """Every system's place is tried, since a home may be a copy from another machine."""
    folders = [
        home.folder("XDG_CONFIG_HOME", ".config"),
        home.path / _MACOS,
        home.folder("APPDATA", "AppData/Roaming"),
    ]
    return [folder / "rtk/config.toml" for folder in folders]


def history_paths(home: Home) -> list[Path]:
    folders = [
        home.folder("XDG_DATA_HOME", ".local/share"),
        home.path / _MACOS,
        home.folder("LOCALAPPDATA", "AppData/Local"),
        # In a container, Hermes gives its shell a home inside the profile.
        *(profile / "home/.local/share" for profile in profiles(home)),
    ]
    moved = [home.env.get("RTK_DB_PATH"), _setting(home, "tracking", "database_path")]
    return [folder / "rtk/history.db" for folder in folders] + [
        home.path / path.removeprefix("~/") for path in moved if path and isinstance(path, str)
    ]


def excluded_commands(home: Home) -> list[str]:
    rules = _setting(home, "hooks", "exclude_commands")
    return [str(rule) for rule in rules] if isinstance(rules, list) else []


def _setting(home: Home, section: str, name: str) -> Any:
    for path in config_paths(home):
        try:
            return tomllib.loads(path.read_text("utf-8-sig"))[section][name]
        except (OSError, ValueError, KeyError, TypeError):
            # rtk too goes on with its defaults when it cannot read the file.
            continue
    return None
