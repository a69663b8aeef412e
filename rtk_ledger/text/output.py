"""Reduces a tool result to the sizes that accounting needs, since its text is never stored."""

import re

from rtk_ledger.records import Output
from rtk_ledger.text.listing import compare_listing
from rtk_ledger.text.tokens import Tokenizer, byte_length

_SEARCH_HEADER = re.compile(r"^(?:🔍 )?(\d{1,9}) (?:matches )?in \d+ ?(?:F|files?):$", re.MULTILINE)
_SHORT_COMMIT = re.compile(r"^[0-9a-f]{7,40} .{0,300}(?: ago\) <.{0,100}>|\.\.\.)$", re.MULTILINE)
_RECALL_KEY = re.compile(r"rtk recall ([0-9a-f]{6,64})|rtk/tee/([\w.-]{1,200})")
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
        wrapper_tokens=tokenizer.count(wrapper),
        cut=printed_bytes is not None,
        estimated=not tokenizer.exact,
    )
    if "ls" in command and not output.cut:
        output.listing = compare_listing(command, shown, tokenizer)
    if ("grep" in command or "rg" in command) and ("F:" in shown or " file" in shown):
        output.matches = tuple(map(int, _SEARCH_HEADER.findall(shown)[:_MAX_KEYS]))
    if "log" in command and "git" in command and " ago) <" in shown:
        output.commits = len(_SHORT_COMMIT.findall(shown))
    if "rtk" in shown:
        output.offers = recall_keys(shown)
    return output


def recall_keys(text: str) -> tuple[str, ...]:
    """Return the keys and file names of rtk's saved output that a result offers or a command asks for."""
    return tuple(dict.fromkeys(key or name for key, name in _RECALL_KEY.findall(text)))[:_MAX_KEYS]
