"""rtk always searches with file names and line numbers, and counts them in its baseline even if unasked."""

from collections.abc import Sequence
from itertools import pairwise

from rtk_ledger.text.family import short_flags

_TAKES_VALUE = frozenset(
    {"-A", "-B", "-C", "-m", "-g", "-t", "-T", "--glob", "--type", "--include", "--exclude"}
)
# rtk prints at most this many matches of one file, and a prefix is the name and up to this many characters.
_SHOWN_MATCHES, _LINE_NUMBER_CHARS = 25, 7


def added_prefixes(words: Sequence[str], matches: int | None) -> int | None:
    """Return the bytes of prefixes that the asked search would not have printed, or None if unknown."""
    flags = short_flags(words)
    name = _only_file(words)
    numbered = "n" in flags or "--line-number" in words
    if not name and ("--no-filename" in words or ("h" in flags and words[0] == "grep")):
        return None
    if numbered and not name:
        return 0
    if not matches:
        return None
    # The line numbers are at least 1 to `matches`, and each is followed by a colon.
    numbers = matches + sum(matches - 10**digit + 1 for digit in range(len(str(matches))))
    return (matches * (len(name) + 1) if name else 0) + (0 if numbered else numbers)


def lists_files(words: Sequence[str]) -> bool:
    return bool(set(short_flags(words)) & {"l", "L"}) or any(word.startswith("--files") for word in words)


def may_add_the_name(words: Sequence[str]) -> bool:
    """rtk names the one file of a recursive grep on each line. BSD's grep does so too, and GNU's does not."""
    return words[0] == "grep" and _recursive(words) and bool(_only_file(words)) and not lists_files(words)


def only_lost_prefixes(words: Sequence[str], claimed_bytes: int, lines: int) -> bool:
    """Whether the prefixes of this many lines could be all that rtk took from its baseline."""
    return 0 <= claimed_bytes <= lines * (len(_only_file(words)) + _LINE_NUMBER_CHARS)


def may_be_all_prefixes(words: Sequence[str], claimed_bytes: int) -> bool:
    """Whether prefixes alone could explain the claim for a search whose output we never saw."""
    return bool(claimed_bytes and _only_file(words)) and only_lost_prefixes(
        words, claimed_bytes, _SHOWN_MATCHES
    )


def _recursive(words: Sequence[str]) -> bool:
    return "r" in short_flags(words).lower() or "--recursive" in words


def _only_file(words: Sequence[str]) -> str:
    """Return the file of a search that prints no file names, else ""."""
    flags = short_flags(words)
    operands = [
        word
        for before, word in pairwise(words)
        if not word.startswith("-") and before not in _TAKES_VALUE and before != "-e"
    ]
    files = operands if "-e" in words else operands[1:]
    if not files and words[0] == "grep" and not _recursive(words):
        files = ["(standard input)"]
    if len(files) != 1 or "H" in flags or "--with-filename" in words or set(files[0]) & set("*?[{$"):
        return ""
    may_be_folder = words[0] == "rg" or _recursive(words)
    return "" if may_be_folder and "." not in files[0].rpartition("/")[2].lstrip(".") else files[0]
