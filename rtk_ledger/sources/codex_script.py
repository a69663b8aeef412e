"""Reads what can be known of a code-mode script without running its JavaScript."""

import re

from rtk_ledger.text.family import command_family
from rtk_ledger.text.redact import storable

_EXEC = re.compile(r"\bexec_command\s*\(")
_LITERAL = re.compile(
    r"""\bcmd["']?\s*+:\s*+("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|`(?:\\.|\$(?!\{)|[^`\\$])*+`)\s*+(?=[,}])""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_PROCESSING = re.compile(r"\.(?:slice|substring|substr|split|match(?:All)?|replace(?:All)?)\(|JSON\.parse")
_LIMIT = re.compile(r"""\bmax_output_tokens["']?\s*:\s*(\d{1,9})\b""")
_POLL = re.compile(r"""\bwrite_stdin\s*\([^)]{0,300}?\bsession_id["']?\s*:\s*(\d{1,12})""")
_RTK_WORD = re.compile(r"(?<![^\s;&|(])rtk (read )?")


class Script:
    def __init__(self, source: str) -> None:
        executions = len(_EXEC.findall(source))
        self.runs_commands = executions > 0
        self.commands = [_unquoted(text) for text in _LITERAL.findall(source)] if executions else []
        self.computes_commands = executions > len(self.commands)
        self.names_rtk = "rtk " in source
        self.processes_output = _PROCESSING.search(_LITERAL.sub("", source)) is not None
        self.limit_tokens = int(limit[1]) if (limit := _LIMIT.search(source)) else None
        self.polled = poll[1] if (poll := _POLL.search(source)) else ""


def without_rtk(command: str) -> str:
    """Undo a rewrite as far as its text allows."""
    return _RTK_WORD.sub(lambda found: "cat " if found[1] else "", command)


def likeness(asked: str, ran: str) -> int:
    """Rank how surely `ran` came from `asked`: 0 is not at all."""
    if asked == ran:
        return 3
    if asked == without_rtk(ran):
        return 2
    return int("rtk " in ran and command_family(storable(asked)) == command_family(storable(ran)))


def _unquoted(literal: str) -> str:
    text = _ESCAPE.sub(_character, literal[1:-1])
    # Joins the surrogate pairs that \u escapes spell out.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _CONTROLS.get(escape[3], escape[3])
