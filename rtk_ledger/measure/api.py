"""Measures read-only commands both ways."""

import os
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from rtk_ledger.measure import git_guard, rtk
from rtk_ledger.measure.environment import environment, history_path
from rtk_ledger.measure.process import Finished, Limits, Stage, run
from rtk_ledger.measure.proof import Proven, git_parts, prove
from rtk_ledger.measure.skipped import Skipped
from rtk_ledger.records import Measurement
from rtk_ledger.text.redact import storable
from rtk_ledger.text.tokens import Tokenizer

DEFAULT_LIMITS = Limits()
# For these, status 1 is an answer: no match, or a difference.
_ANSWER_WITH_1 = frozenset({"grep", "rg", "diff"})


def measure_after_run(command: str, directory: str, tokenizer: Tokenizer) -> list[Measurement]:
    """Return a measurement for each pipeline that rtk filters, and none unless the whole command only reads.

    Files may have changed since the command ran, so each counts only where rtk's counts still match.
    """
    found = []
    with suppress(Skipped):
        for proven in prove(command, directory):
            with suppress(Skipped):
                found.append(measure(proven, tokenizer))
    return found


def measure(proven: Proven, tokenizer: Tokenizer, limits: Limits = DEFAULT_LIMITS) -> Measurement:
    """Run a pipeline raw and then through rtk. Raises Skipped with the reason if it cannot be measured."""
    try:
        with tempfile.TemporaryDirectory(prefix="rtk-") as folder:
            return _measure(proven, tokenizer, limits, Path(folder))
    except OSError as error:
        raise Skipped(f"its scratch files could not be made ({error.strerror})") from error


def _measure(proven: Proven, tokenizer: Tokenizer, limits: Limits, scratch: Path) -> Measurement:
    base, history = environment(scratch), history_path(scratch)
    through_rtk = rtk.rewritten(proven, base, limits)
    environments = [
        git_guard.guarded(git_parts(arguments, proven.directory)[0], base, scratch, limits)
        if arguments[0] == "git"
        else base
        for arguments in proven.stages
    ]

    def output_of(stages: list[list[str]]) -> Finished:
        done = run(list(map(Stage, stages, environments)), proven.directory, limits)
        _require_success(proven, done)
        return done

    raw, filtered = output_of(proven.stages), output_of(through_rtk)
    if not rtk.booked(history) and through_rtk[-1][0] != "rtk":
        # A reader such as `head` can leave before rtk has written its row, so rtk runs again without one.
        length = [arguments[0] for arguments in through_rtk].index("rtk") + 1
        run(list(map(Stage, through_rtk[:length], environments)), proven.directory, limits)
    if len(rows := rtk.booked(history)) != 1:
        raise Skipped("rtk did not record it as one run")
    [(rtk_input, rtk_output, claimed)] = rows
    return Measurement(
        time_us=time.time_ns() // 1000,
        project=storable(os.path.realpath(proven.directory)),
        command=proven.text,
        rtk_input=rtk_input,
        rtk_output=rtk_output,
        claimed_tokens=claimed,
        raw_bytes=len(raw.output),
        raw_tokens=tokenizer.count(raw.text),
        filtered_bytes=len(filtered.output),
        filtered_tokens=tokenizer.count(filtered.text),
        raw_lines=len(raw.output.splitlines()),
        estimated=not tokenizer.exact,
        rtk_version=rtk.version(base, limits),
    )


def _require_success(proven: Proven, done: Finished) -> None:
    for (program, *_), status in zip(proven.stages, done.statuses, strict=True):
        if program == "git" and git_guard.was_refused(done.text):
            raise Skipped("git would start a program that its config names")
        reader_left = status in (-signal.SIGPIPE, 128 + signal.SIGPIPE)
        if status and not reader_left and not (status == 1 and program in _ANSWER_WITH_1):
            raise Skipped(f"{program} now fails with status {status}")
