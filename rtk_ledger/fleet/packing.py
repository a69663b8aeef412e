"""Cuts a host's days into batches that a server will take."""

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import chain
from operator import attrgetter

from msgspec.json import encode
from sqlalchemy import Connection

from rtk_ledger.fleet.wire import MAX_BATCH_DAYS, Day, PostedEntry, PostedUsage, day_date
from rtk_ledger.records import MAX_NAME_CHARS, MAX_PATH_CHARS, Entry, Usage
from rtk_ledger.store.partitions import day_entries, day_records, day_usage

# Before compression: some 8,000 entries, and far below the server's limit even if nothing compresses.
BATCH_BYTES = 3 * 2**20
_ENTRY_FIELDS = attrgetter(*PostedEntry.__struct_fields__)
_USAGE_FIELDS = attrgetter(*PostedUsage.__struct_fields__)
_USAGE_COUNTS = PostedUsage.__struct_fields__[4:]
_MODEL_FOLDER = re.compile(r"(?:[/~.]|[^/]*\\|\w:/).*[/\\]|/")


def batches(
    connection: Connection, host: str, digests: Mapping[int, str], families_only: bool, limit: int
) -> Iterator[list[Day]]:
    """Yield the days of each batch. The parts of a large day travel alone."""
    waiting: list[Day] = []
    filled = 0
    for number, digest in digests.items():
        entries = chain.from_iterable(day_entries(connection, host, number))
        day = Day(day_date(number), [], digest=digest, records=day_records(connection, host, number))
        size = 0
        for entry in entries:
            if size >= limit:
                yield [Day(day.day, day.entries, digest=digest, part=day.part, more=True)]
                day.entries, day.part, size = [], day.part + 1, 0
            day.entries.append(posted := _posted(entry, families_only))
            size += len(encode(posted))
        day.usage = _posted_usage(day_usage(connection, host, number), families_only)
        size += len(encode(day.usage))
        if day.part:
            yield [day]
            continue
        if waiting and (filled + size > limit or len(waiting) == MAX_BATCH_DAYS):
            yield waiting
            waiting, filled = [], 0
        waiting.append(day)
        filled += size
    if waiting:
        yield waiting


def _posted(entry: Entry, families_only: bool) -> PostedEntry:
    posted = PostedEntry(*_ENTRY_FIELDS(entry))
    # The only text that importing does not bound.
    posted.directory, posted.rtk_version = (
        entry.directory[:MAX_PATH_CHARS],
        entry.rtk_version[:MAX_NAME_CHARS],
    )
    if families_only:
        posted.command, posted.model = entry.family, _model_name(entry.model)
        posted.ran = posted.project = posted.directory = ""
        posted.session, posted.call_id = _opaque(entry.session), _opaque(entry.call_id)
    return posted


def _posted_usage(usage: Iterable[Usage], families_only: bool) -> list[PostedUsage]:
    if not families_only:
        return [PostedUsage(*_USAGE_FIELDS(each)) for each in usage]
    merged: dict[tuple[int, str, str, str], PostedUsage] = {}
    for each in usage:
        key = each.time_us, each.agent, "", _model_name(each.model)
        total = merged.setdefault(key, PostedUsage(*key))
        for name in _USAGE_COUNTS:
            setattr(total, name, getattr(total, name) + getattr(each, name))
    return list(merged.values())


def _opaque(name: str) -> str:
    """Some agents name a session after a folder or a chat."""
    return name and blake2b(name.encode(), digest_size=10).hexdigest()


def _model_name(model: str) -> str:
    """A local model can be named by its path. `vendor/model` is no path, and pricing needs it."""
    folder = _MODEL_FOLDER.match(model)
    return model[folder.end() :] if folder else model
