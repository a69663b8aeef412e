"""Gives each of rtk's rows to the call that made it: by time, then text, directory and size.

rtk keeps no id that a log shares. A row that fits two calls equally is given to neither.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from rtk_ledger.accounting.slots import Run, Site, Slot
from rtk_ledger.records import BYTES_PER_TOKEN, PARSE_FAILURES, RtkRow
from rtk_ledger.text.family import Invocation, invocation

RowId = tuple[int, int, int, int]
Score = tuple[int, int, bool, bool]
Option = tuple[Score, Site, Slot]

# Programs that rtk files under one name.
_KIN = {"head": "cat", "tail": "cat", "rg": "grep", "eslint": "lint", "biome": "lint", "gradle": "gradlew"}
_NO_OPERAND = re.compile(r"-.*|\d+|\.?")
# rtk's count is rounded up, and agents trim a final newline.
_SIZE_SLACK = 2 * BYTES_PER_TOKEN


def row_id(row: RtkRow) -> RowId:
    return row.time_ns, row.input_tokens, row.output_tokens, row.twin


@lru_cache(maxsize=20_000)
def row_invocation(command: str) -> Invocation:
    """rtk stores the arguments joined by spaces, so there is no shell syntax to parse."""
    return invocation(command.split())


def match(sites: Sequence[Site], rows: Sequence[RtkRow]) -> dict[RowId, bool]:
    """Fill in the sites' runs. Return True for each row that was claimed, and False for each tie."""
    options = _options(sites, rows)
    fates: dict[RowId, bool] = {}
    taken: set[Slot] = set()

    def give(at: int, site: Site, slot: Slot) -> None:
        site.runs.append(Run(slot, rows[at]))
        fates[row_id(rows[at])] = True
        del options[at]
        if not slot.repeats:
            taken.add(slot)

    # The best fits choose first. Each choice can settle a tie, so go round until nothing changes.
    while options:
        waiting = len(options)
        tied: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
        tops = {at: _best(found, taken) for at, found in options.items()}
        for at in sorted(tops, key=lambda at: (tops[at][0][0] if tops[at] else (), -at), reverse=True):
            if not (best := [option for option in tops[at] if option[2] not in taken]):
                if not tops[at]:
                    del options[at]
            elif all(site is best[0][1] for _, site, _ in best):
                give(at, *best[0][1:])
            else:
                counts = rows[at].input_tokens, rows[at].output_tokens, rows[at].saved_tokens
                tied[(counts, *(slot for *_, slot in best))].append(at)
        if len(options) == waiting:
            # As many equal rows as calls: whichever belongs where, the figures are the same.
            for alike in tied.values():
                best = _best(options[alike[0]], taken)
                if len(alike) == len(best):
                    for at, (_, site, slot) in zip(alike, best, strict=True):
                        give(at, site, slot)
            if len(options) == waiting:
                break
    for at, found in options.items():
        fates[row_id(rows[at])] = False
        for _, site, _ in _best(found, taken):
            site.tied += (rows[at],)
    for site in sites:
        site.runs.sort(key=lambda run: row_id(run.row))
    return fates


def _best(options: list[Option], taken: set[Slot]) -> list[Option]:
    free = [option for option in options if option[2] not in taken]
    top = max((score for score, *_ in free), default=None)
    return [option for option in free if option[0] == top]


def _options(sites: Sequence[Site], rows: Sequence[RtkRow]) -> dict[int, list[Option]]:
    times = [row.time_ns // 1000 for row in rows]
    options: defaultdict[int, list[Option]] = defaultdict(list)
    for site in sites:
        for slot in site.slots:
            for at in range(bisect_left(times, site.since_us), bisect_right(times, site.until_us)):
                row = rows[at]
                if (place := _directory_fit(slot.directory, row.project)) and (text := _text_fit(slot, row)):
                    size = abs(row.output_tokens * BYTES_PER_TOKEN - site.call.output.printed_bytes)
                    sure = slot.certain and not site.call.background
                    options[at].append(((text, place, size <= _SIZE_SLACK, sure), site, slot))
    return dict(options)


def _text_fit(slot: Slot, row: RtkRow) -> int:
    found = row_invocation(row.command)
    if row.mode in PARSE_FAILURES and slot.ran.through_rtk:
        # Such a row holds rtk's own arguments, which may begin with a subcommand that this release lacks.
        as_typed = row_invocation(f"rtk {row.command}")
        if (as_typed.words, as_typed.bypassed) == (slot.ran.words, slot.ran.bypassed):
            return 4
    if not found.words or not slot.ran.words:
        return 0
    if _kin(found.family) in (_kin(slot.wanted.family), _kin(slot.ran.family)):
        if row.command in (" ".join(slot.wanted.words), " ".join(slot.ran.words)):
            return 4
        return 3 if _operands(found.words) == _operands(slot.wanted.words) else 2
    # rtk names some runs for its own subcommand, but `git status` is never a `git diff`.
    same_verb = _kin(row.verb) == _kin(slot.ran.words[0]) and " " not in found.family
    return int(same_verb)


def _kin(family: str) -> str:
    return _KIN.get(family, family)


@lru_cache(maxsize=4096)
def _operands(words: tuple[str, ...]) -> list[str]:
    pieces = (
        piece.strip("'\"").removeprefix("./").rstrip("/") for word in words[1:] for piece in word.split()
    )
    return [piece for piece in pieces if not _NO_OPERAND.fullmatch(piece)]


@lru_cache(maxsize=4096)
def _directory_fit(expected: str, actual: str) -> int:
    """rtk resolves links and uses the system's own spelling; a log need not, so the last name may agree alone."""
    if expected == actual and actual:
        return 2
    one, other = (path.replace("\\", "/").lower().rstrip("/") + "/" for path in (expected, actual))
    return int(
        one.startswith(other) or other.startswith(one) or _last(one) == _last(other) or "/" in (one, other)
    )


def _last(path: str) -> str:
    return path[:-1].rpartition("/")[2]
