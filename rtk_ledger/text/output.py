"""Reduces a tool result to the sizes that accounting needs, since its text is never stored."""

import re
from itertools import takewhile

from rtk_ledger.records import Output
from rtk_ledger.text.listing import compare_listing
from rtk_ledger.text.tokens import Tokenizer, byte_length

# A pattern that opens with a newline is found several times faster than one that opens with `^`.
_SEARCH_HEADER = re.compile(r"\n(?:🔍 )?(\d{1,9}) (?:matches )?in (\d+) ?(F|files?):$", re.MULTILINE)
_MORE_LINES = re.compile(r"^  \+(\d{1,9}) more in ", re.MULTILINE)
_SHORT_COMMIT = re.compile(
    r"^[*|\\/ ]{0,40}[0-9a-f]{7,40} .{0,300}(?: ago\) <.{0,100}>|\.\.\.)$", re.MULTILINE
)
_STAT_END = re.compile(r"^ \d+ files? changed.{0,80}\n(?=\n(?:--- Changes ---|Changes:)$)", re.MULTILINE)
_RECALL_KEY = re.compile(r"rtk recall ([0-9a-f]{6,64})|rtk/tee/([\w.-]{1,200})")
RTK_NOT_FOUND = re.compile(r"\brtk: (?:command )?not found|command not found: rtk\b")
_MAX_KEYS = 50


def describe_output(
    received: str,
    command: str,
    tokenizer: Tokenizer,
    *,
    shown: str | None = None,
    wrapper: str = "",
    printed_bytes: int | None = None,
) -> Output:
    """Measure what a model received for a command.

    `shown` is the command's own text within it, unescaped, and `wrapper` is the agent's framing alone.
    `printed_bytes` is given only when the agent cut the output, and is its size before the cut.
    """
    shown = received if shown is None else shown
    shown_bytes = byte_length(shown)
    output = Output(
        bytes=byte_length(received),
        tokens=tokenizer.count(received),
        shown_bytes=shown_bytes,
        printed_bytes=shown_bytes if printed_bytes is None else printed_bytes,
        lines=shown.count("\n") + (bool(shown) and not shown.endswith("\n")),
        wrapper_bytes=byte_length(wrapper),
        wrapper_tokens=tokenizer.count(wrapper) if wrapper else 0,
        cut=printed_bytes is not None,
        estimated=not tokenizer.exact,
    )
    if "ls" in command and not output.cut:
        output.listing = compare_listing(command, shown, tokenizer)
    if ("grep" in command or "rg" in command) and ("F:" in shown or " file" in shown):
        output.matches = _search_lines(shown)
    if "log" in command and "git" in command and " ago) <" in shown:
        output.commits = len(_SHORT_COMMIT.findall(shown))
    if "diff" in command and "Changes" in shown:
        output.stat_bytes = _stat_bytes(shown)
    if "rtk" in shown:
        output.offers = recall_keys(shown)
        output.no_rtk = "not found" in shown and RTK_NOT_FOUND.search(shown) is not None
    return output


def _search_lines(shown: str) -> tuple[int, ...]:
    """Return how many lines each of rtk's regrouped searches found, or 0 where that says nothing."""
    _, *parts = _SEARCH_HEADER.split(f"\n{shown}", _MAX_KEYS)
    found = []
    for matches, files, unit, results in zip(*[iter(parts)] * 4, strict=True):
        if unit == "F":
            # Up to 0.36 rtk runs a search of its own, which drops options such as -c and -v.
            found.append(0)
        elif files == "1" and (more := _MORE_LINES.search(results)):
            # The header leaves out the context lines of -A, -B and -C.
            listed = sum(line not in ("", "--") for line in results[: more.start()].split("\n"))
            found.append(max(int(matches), listed + int(more[1])))
        else:
            found.append(int(matches))
    return tuple(found)


def _stat_bytes(shown: str) -> int:
    if not (end := _STAT_END.search(shown)):
        return 0
    files = takewhile(lambda line: " | " in line, reversed(shown[: end.start()].splitlines(keepends=True)))
    return byte_length("".join(files) + end[0])


def recall_keys(text: str) -> tuple[str, ...]:
    """Return the keys and file names of rtk's saved output that a result offers or a command asks for."""
    return tuple(dict.fromkeys(key or name for key, name in _RECALL_KEY.findall(text)))[:_MAX_KEYS]
