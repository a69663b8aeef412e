"""Finds the sources' files under a home, and notes their state without opening them."""

import os
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

from rtk_ledger.sources.base import Home, Source
from rtk_ledger.sources.registry import SOURCES


class Found(NamedTuple):
    source: Source
    path: Path
    fingerprint: str  # taken before reading, so that a write during the read shows next time
    size: int


def places(home: Home) -> list[tuple[Source, Path]]:
    return [(source, place) for source in SOURCES.values() for place in dict.fromkeys(source.places(home))]


def discover(home: Home, problems: list[str]) -> Iterator[Found]:
    for source, place in places(home):
        try:
            if _is_there(place):
                yield from [look_at(source, path) for path in source.find(place)]
        except OSError as error:
            problems.append(f"{place}: {error.strerror or error}")


def _is_there(place: Path) -> bool:
    """Raise for a place that may not be read, which `exists` or a search would pass over in silence."""
    try:
        if S_ISDIR(os.stat(place).st_mode):
            os.scandir(place).close()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def look_at(source: Source, path: Path) -> Found:
    marks, size = [], 0
    for watched in source.watched(path):
        try:
            status = os.stat(watched)
        except OSError:
            # If it is the file itself, reading it will name the cause.
            continue
        # An empty write-ahead log comes and goes with readers.
        if status.st_size or watched == path:
            marks.append(f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}")
            size += status.st_size
    return Found(source, path, " ".join(marks) or "absent", size)
