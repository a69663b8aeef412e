"""The spools that `rtk-ledger run` and the observer plugins write. Each day's folder is read as one file.

A call is the key that its writer drew, so reading an event twice changes nothing. The cursor lists the
events that the ledger holds: only those are deleted, and on a read-only mount they are not opened again.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs
from msgspec.json import Decoder

from rtk_ledger.capture.spool import EVENT_SUFFIX, FORMAT, HOME_SPOOL, PLUGIN_SPOOL, UNFINISHED_SUFFIX
from rtk_ledger.records import DAY, SECOND, Call, Fact, Measurement
from rtk_ledger.sources import agent_zero
from rtk_ledger.sources.base import MAX_COUNT, Batch, Home, Reading, Source
from rtk_ledger.sources.hermes_profiles import profiles
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.numbers import counted
from rtk_ledger.text.rewritable import surely_rewritten
from rtk_ledger.text.times import plausible

_DAY_FOLDER = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
_MAX_EVENT_BYTES = 1 << 20
_NEWEST_WATCHED = 8


class _Event(Struct):
    format: int
    encoding: str = ""
    call: Call | None = None
    measurements: list[Measurement] = []


_EVENT = Decoder(_Event)


def hermes_folders(home: Home) -> list[Path]:
    return list(filter(os.path.isdir, profiles(home)))


def agent_zero_folders(home: Home) -> list[Path]:
    """Return Agent Zero's `usr` folders. What they hold tells them from a system's /usr."""
    return [
        chats.parent
        for chats in dict.fromkeys(agent_zero.places(home))
        if os.path.isdir(chats) or (chats.parent.name == "usr" and os.path.isdir(chats.parent / "plugins"))
    ]


def places(home: Home) -> Iterable[Path]:
    beside_plugins = dict.fromkeys([*hermes_folders(home), *agent_zero_folders(home)])
    return [home.path / HOME_SPOOL, *(folder / PLUGIN_SPOOL for folder in beside_plugins)]


def find(spool: Path) -> Iterable[Path]:
    # Not `glob`, which takes a folder that it may not read for an empty one.
    return sorted(day for day in spool.iterdir() if day.match(_DAY_FOLDER) and not day.is_symlink())


def watched(day: Path) -> Iterable[Path]:
    """A folder's own time can be too coarse to show an event that closely follows another."""
    with suppress(OSError):
        return [day, *(day / name for name in _names(day, EVENT_SUFFIX)[-_NEWEST_WATCHED:])]
    return [day]


def read(reading: Reading) -> Iterator[Batch]:
    held, present = set(reading.cursor.split("/")), _names(reading.path, EVENT_SUFFIX)
    excluded = excluded_commands(reading.home)
    calls: dict[str, Call] = {}
    facts: list[Fact] = []
    damaged: list[str] = []
    for name in present:
        if name in held:
            continue
        try:
            event = _load(reading.path / name, reading.tokenizer.name)
        except FileNotFoundError:
            continue  # Another import has drained it.
        except (OSError, ValueError, RecursionError) as error:
            damaged.append(f"{name}: {error}")
            continue
        if event.call:
            calls[event.call.key] = _with_silent_fault(event.call, excluded)
        facts += event.measurements
        held.add(name)
    if damaged:
        reading.problems.append(f"left {counted(len(damaged), 'unreadable event')} in place ({damaged[0]})")
    reading.cursor = "/".join(name for name in present if name in held)
    yield Batch([*calls.values(), *facts])


def drain(reading: Reading) -> None:
    """Delete what the ledger now holds. What cannot be deleted does no harm by staying."""
    day, long_ago = reading.path, time.time() - 2 * DAY / SECOND
    # Stopping at the first failure keeps a call's earlier event from outliving its later one.
    with suppress(OSError):
        for name in filter(None, reading.cursor.split("/")):
            (day / name).unlink(missing_ok=True)
        # Writers make a missing folder again, but only past days are safe from a race with them.
        if day.name < time.strftime("%Y-%m-%d", time.gmtime(long_ago)):
            for name in _names(day, UNFINISHED_SUFFIX):
                if (day / name).stat().st_mtime < long_ago:
                    (day / name).unlink()
            day.rmdir()


def _names(day: Path, suffix: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(day) if name.endswith(suffix))
    except FileNotFoundError:
        return []


def _load(path: Path, encoding: str) -> _Event:
    if not path.is_file() and path.exists():
        raise ValueError("not a file")
    with path.open("rb") as file:
        event = _EVENT.decode(file.read(_MAX_EVENT_BYTES))
    if event.format != FORMAT:
        raise ValueError("written by another release of rtk-ledger")
    exact = event.encoding == encoding
    if call := event.call:
        call.captured = True
        call.output.estimated |= not exact
        for record in (call, call.output, call.output.listing):
            _check_numbers(record)
    for measurement in event.measurements:
        measurement.estimated |= not exact
        _check_numbers(measurement)
    return event


def _check_numbers(record: Struct | None) -> None:
    for name, value in structs.asdict(record).items() if record else ():
        if name in ("time_us", "ended_us"):
            plausible(value)
        elif isinstance(value, int) and abs(value) > MAX_COUNT:
            raise ValueError(f"an impossible {name}")


def _with_silent_fault(call: Call, excluded: list[str]) -> Call:
    """Some rtk plugins hide their faults. Leaving alone a command that rtk always rewrites shows one."""
    unchanged = call.inferred and call.outcome == "passthrough" and call.ran == call.asked
    if unchanged and not call.asked.lstrip().startswith("rtk ") and surely_rewritten(call.asked, excluded):
        call.outcome, call.cause = "fail_open", "unknown"
    return call


SOURCE = Source("spool", "Live capture", 1, places, find, read, watched, counts_tokens=False, stored=drain)
