"""Finds Hermes's profiles, each a folder with its own database, config and logs."""

from pathlib import Path

from rtk_ledger.sources.base import Home


def profiles(home: Home) -> list[Path]:
    """The home itself is one when it is a container's data volume."""
    roots = dict.fromkeys([home.folder("HERMES_HOME", ".hermes"), home.path / ".hermes"])
    if (home.path / "state.db").is_file() and (home.path / "config.yaml").is_file():
        roots[home.path] = None
    return list(dict.fromkeys(each for root in roots for each in (root, *sorted(root.glob("profiles/*/")))))
