"""Works out what a plain `ls` would have printed from the listing that rtk printed instead."""

import re
from itertools import cycle, islice

from rtk_ledger.records import Listing
from rtk_ledger.text.family import short_flags, step_invocation
from rtk_ledger.text.shell import steps
from rtk_ledger.text.tokens import Tokenizer, byte_length

_FILE = re.compile(r"(.+)  \d+(?:\.\d)?[BKMG]")
_FOLDER = re.compile(r"([^\s?].*)/")
_HIDDEN = re.compile(r"\[\+(\d{1,6}) hidden: rtk recall \w+\]")
_REMARK = re.compile(r"\(empty\)|(?:📊|Summary:) \d+ files.*|\.\.\. \(.*\)")
# Options that change at most the order of the names, or whether dotfiles are among them.
_SAME_NAMES = frozenset("1aAtrSh")
# This many names are past every agent's limit but the largest, so more would change nothing.
_MAX_STAND_INS = 30_000


def compare_listing(command: str, shown: str, tokenizer: Tokenizer) -> Listing | None:
    """Return None unless every `ls` of the command is plain and the output holds rtk's listings."""
    found = [step_invocation(step).words for step in steps(command) if not step.diverted]
    listings = [words for words in found if words[:1] == ("ls",)]
    flags = [set(short_flags(words)) for words in listings]
    # Listings follow one another unmarked, so they must agree on whether dotfiles were asked for.
    dotfiles = {bool(each & {"a", "A"}) for each in flags}
    words = [word for each in listings for word in each[1:]]
    if len(dotfiles) != 1 or not all(each <= _SAME_NAMES for each in flags):
        return None
    if any(word.startswith("--") and "color" not in word for word in words):
        return None
    operands = [word for word in words if not word.startswith("-")]
    rtk_lines, names = _read_listing(shown, operands, dotfiles.pop())
    if not rtk_lines:
        return None
    names = [".", ".."] * sum("a" in each for each in flags) + names
    ending = "\n" if shown.endswith("\n") else ""
    rtk_text, plain = "\n".join(rtk_lines) + ending, "\n".join(names) + (ending if names else "")
    return Listing(
        byte_length(rtk_text),
        byte_length(plain) - byte_length(rtk_text),
        tokenizer.count(plain) - tokenizer.count(rtk_text),
    )


def _read_listing(shown: str, operands: list[str], dotfiles: bool) -> tuple[list[str], list[str]]:
    rtk_lines: list[str] = []
    names: list[str] = []
    hidden = 0
    for line in shown.split("\n"):
        if match := _FILE.fullmatch(line) or _FOLDER.fullmatch(line):
            name = match[1].partition(" -> ")[0]
            # Releases up to 0.45 add dotfiles that were not asked for.
            if dotfiles or not name.startswith(".") or "/" in name or name in operands:
                names.append(name)
        elif match := _HIDDEN.search(line):
            hidden += int(match[1])
        elif not _REMARK.fullmatch(line):
            continue
        rtk_lines.append(line)
    # rtk says how many names it hid but not which; the listed ones stand in for them.
    return rtk_lines, [*names, *islice(cycle(names), min(hidden, _MAX_STAND_INS))]
