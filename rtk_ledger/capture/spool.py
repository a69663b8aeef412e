"""Adds events to a spool: a private folder for each UTC day, and in it a file for each event.

An event appears by a rename and never changes, so writers and the import need no lock. Locks would not
reach across a container's mount, and a writer must never wait.
"""

import json
import os
import time
from collections.abc import Mapping

FORMAT = 1
# Fixed, because some agents clear the variables that would move it.
HOME_SPOOL = ".local/share/rtk-ledger/spool"
# Beside a plugins folder, which is on the volume that outlives an agent's container.
PLUGIN_SPOOL = "rtk-ledger-spool"
EVENT_SUFFIX = ".json"
UNFINISHED_SUFFIX = ".tmp"


def now_us() -> int:
    return time.time_ns() // 1000


def new_key(time_us: int) -> str:
    return f"{time_us}-{os.urandom(6).hex()}"


def append(spool: str, name: str, time_us: int, event: Mapping[str, object]) -> str:
    """Write one event and return its path. Of two events about one call, the later name wins."""
    day = os.path.join(spool, time.strftime("%Y-%m-%d", time.gmtime(time_us // 1_000_000)))
    path = os.path.join(day, name + EVENT_SUFFIX)
    content = json.dumps({"format": FORMAT, **event}).encode()
    try:
        _publish(path, content, spool)
    except FileNotFoundError:
        _make_folder(day)
        _publish(path, content, spool)
    return path


def _publish(path: str, content: bytes, spool: str) -> None:
    unfinished = path + UNFINISHED_SUFFIX
    with open(unfinished, "xb", buffering=0, opener=_open_private) as file:
        try:
            _hand_to_owner(file.fileno(), spool)
            if file.write(content) != len(content):
                raise OSError(f"no room for {path}")
        except OSError:
            os.unlink(unfinished)
            raise
    os.rename(unfinished, path)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _make_folder(folder: str) -> None:
    parent = os.path.dirname(folder)
    if parent != folder and not os.path.isdir(parent):
        _make_folder(parent)
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        return
    _hand_to_owner(folder, parent)


def _hand_to_owner(target: str | int, folder: str) -> None:
    """An agent that is root in its container must leave files that the volume's owner can import."""
    if os.name == "posix" and os.geteuid() == 0 and (owner := os.stat(folder)).st_uid:
        try:
            os.chown(target, owner.st_uid, owner.st_gid, follow_symlinks=isinstance(target, int))
        except PermissionError:
            return
