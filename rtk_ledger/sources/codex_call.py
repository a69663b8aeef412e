"""Gathers one Codex tool call from its request, the commands that ran for it and its results."""

import re
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from rtk_ledger.records import BYTES_PER_TOKEN, Cause, Outcome, Output
from rtk_ledger.sources.codex_lines import Item
from rtk_ledger.sources.codex_script import Script, likeness, without_rtk
from rtk_ledger.sources.hooks import failure_cause, ran_outcome
from rtk_ledger.text.output import RTK_NOT_FOUND, describe_output
from rtk_ledger.text.redact import redact
from rtk_ledger.text.tokens import Tokenizer, byte_length

_HEADER = re.compile(r"(?:Chunk ID:|Script |Wall time|Exit code:)(?:.*\n){1,6}?Output:\n")
_RUNNING = re.compile(r'Process running with session ID (\d+)|"session_id":(\d+)')
_TRUNCATED = re.compile(r"Warning: truncated output \(original token count: (\d{1,10})\)")
_BLOCKED = re.compile(r"Command blocked by PreToolUse hook: (.{0,500})")
# Codex does not say whose hook it was. These are rtk's words when it cannot read its arguments.
_FROM_RTK = re.compile(r"\brtk\b|unrecognized subcommand '(?:hook|codex)'")
_SAMPLE_CHARS = 200


class _Result(Struct):
    """A command's result object, when a script prints that rather than its `output`."""

    wall_time_seconds: float
    output: str


class Run(Struct):
    asked: str
    ran: str
    directory: str
    failed: bool
    declined: bool
    rtk_missing: bool
    samples: tuple[str, str]  # both ends of what it printed


class Exchange:
    def __init__(self, commands: list[str], time_us: int, directory: str, script: Script | None) -> None:
        self.script, self.time_us, self.ended_us, self.directory = script, time_us, time_us, directory
        self.waiting = list(commands)  # asked for, and not yet seen to end
        self.runs: list[Run] = []
        self.limit_tokens = script.limit_tokens if script else None
        self.answered = self.running = False
        self._received = self._shown = self._wrapper = ""
        self._printed, self._cut = 0, False

    def fit(self, ran: str) -> tuple[int, bool]:
        """Rank this script as the origin of a command. Below (0, True) it cannot be."""
        best = max((likeness(asked, ran) for asked in self.waiting), default=0)
        if best or self.answered:
            return 2 * best, bool(best) and not self.answered
        return int(bool(self.script and self.script.computes_commands)), True

    def add_run(self, item: Item, ran: str, time_us: int) -> None:
        asked = max(self.waiting, key=lambda each: likeness(each, ran), default=None)
        if asked is not None and (not self.script or likeness(asked, ran)):
            self.waiting.remove(asked)
        else:
            asked = ran if self.script and self.script.names_rtk else without_rtk(ran)
        printed = (item.aggregated_output or "").strip()
        samples = printed[:_SAMPLE_CHARS], printed[-_SAMPLE_CHARS:]
        directory = unquote((item.cwd or "").removeprefix("file://"))
        missing = RTK_NOT_FOUND.search(samples[0]) is not None
        self.runs.append(
            Run(asked, ran, directory, bool(item.exit_code), item.status == "declined", missing, samples)
        )
        self.ended_us = max(self.ended_us, time_us)

    def add_result(self, parts: list[str], time_us: int) -> list[str]:
        """Take what the model received, and return the ids under which it can poll for more."""
        framing = ""
        for number, part in enumerate(parts):
            self._received += part
            if number == 0 and (header := _HEADER.match(part)):
                framing, part = header[0], part[header.end() :]
            elif self.script and part.startswith('{"'):
                part, rest = _unwrapped(part)
                framing += rest
            truncated = _TRUNCATED.match(part)
            self._printed += int(truncated[1]) * BYTES_PER_TOKEN if truncated else byte_length(part)
            self._cut = self._cut or truncated is not None
            self._shown += part
        self._wrapper += framing
        self.answered, self.ended_us = True, max(self.ended_us, time_us)
        handles = [direct or scripted for direct, scripted in _RUNNING.findall(framing)]
        self.running = bool(handles)
        return handles

    @property
    def asked(self) -> str:
        return "\n".join(map(redact, [run.asked for run in self.runs] + self.waiting))

    @property
    def opaque(self) -> bool:
        if not self.script or not self.runs:
            return False
        # One end is enough: Codex's own truncation may have taken the other.
        whole = all(any(sample in self._shown for sample in run.samples) for run in self.runs)
        return self.script.processes_output or not whole

    def verdict(self) -> tuple[Outcome, Cause, str | None]:
        """Return the outcome, its cause and what ran."""
        if not self.runs:
            if not (blocked := _BLOCKED.search(self._shown, 0, 1000)):
                return "not_installed", "", None
            if _FROM_RTK.search(blocked[1]):
                return "blocked", failure_cause(blocked[1]), ""
        runs = [run for run in self.runs if not run.declined]
        if not runs:
            return "denied", "", ""
        rewritten = [run for run in runs if ran_outcome(run.asked, run.ran) == "rewritten"]
        if rewritten and all(run.rtk_missing for run in rewritten):
            return "blocked", "missing", ""
        return "rewritten" if rewritten else "not_installed", "", "\n".join(redact(run.ran) for run in runs)

    def output(self, asked: str, tokenizer: Tokenizer) -> Output:
        printed = self._printed if self._cut else None
        return describe_output(
            self._received, asked, tokenizer, shown=self._shown, wrapper=self._wrapper, printed_bytes=printed
        )


def _unwrapped(part: str) -> tuple[str, str]:
    try:
        output = msgspec.json.decode(part, type=_Result).output
    except (ValueError, RecursionError):
        return part, ""
    return output, part.replace(msgspec.json.encode(output).decode(), '""', 1)
