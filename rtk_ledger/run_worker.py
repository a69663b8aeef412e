"""What `rtk-ledger run` leaves to a detached process: counting tokens, and measuring the raw side.

`run` imports this module before it starts the command, so everything slow is imported inside the functions.
"""

import fcntl
import os
import signal
from contextlib import suppress

from rtk_ledger.capture import spool
from rtk_ledger.capture.event import Observation
from rtk_ledger.capture.relay import Relay

TYPE_CHECKING = False  # `typing` is among the slow imports
if TYPE_CHECKING:
    from rtk_ledger.records import Measurement, Output
    from rtk_ledger.text.tokens import Tokenizer

_QUEUE_SECONDS = _WORK_SECONDS = 120


def complete(call: Observation, relays: list[Relay], folder: str) -> None:
    """Follow the call's first event with a fuller one. If this is cut short, the first one stands."""
    _take_turn(folder)
    from msgspec import to_builtins

    from rtk_ledger.settings import load_settings
    from rtk_ledger.text.tokens import DEFAULT_ENCODING, Tokenizer

    tokenizer = Tokenizer(load_settings().encoding or DEFAULT_ENCODING)

    def append(stage: int, **event: object) -> None:
        spool.append(folder, f"{call.key}-{stage}", call.time_us, {"encoding": tokenizer.name, **event})

    append(1, call=call.fields(to_builtins(_describe(call, relays, tokenizer))))
    if measurements := _measure(call, relays, tokenizer):
        append(2, measurements=to_builtins(measurements))


def _take_turn(folder: str) -> None:
    """A vocabulary takes over 100 MB, so a burst of commands loads one at a time. The alarm ends us."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(_QUEUE_SECONDS)
    with suppress(OSError):
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    signal.alarm(_WORK_SECONDS)


def _describe(call: Observation, relays: list[Relay], tokenizer: "Tokenizer") -> "Output":
    from rtk_ledger.text.output import describe_output
    from rtk_ledger.text.redact import redact

    kept = b"".join(chunk for relay in relays for chunk in relay.chunks)
    size = sum(relay.size for relay in relays)
    output = describe_output(kept.decode(errors="replace"), redact(call.asked), tokenizer)
    # Decoding changes the length of output that is not UTF-8.
    output.bytes = output.shown_bytes = output.printed_bytes = size
    if len(kept) < size:
        output.tokens, output.estimated = output.tokens * size // len(kept), True
        output.lines = sum(relay.lines for relay in relays)
    return output


def _measure(call: Observation, relays: list[Relay], tokenizer: "Tokenizer") -> "list[Measurement]":
    if call.rewrite.outcome != "rewritten" or call.background or not call.directory:
        return []
    from rtk_ledger.measure.api import measure_after_run
    from rtk_ledger.text.redact import redact
    from rtk_ledger.text.shell import steps

    measurements = measure_after_run(call.asked, call.directory, tokenizer)
    for measurement in measurements:
        measurement.command = redact(measurement.command)
    filtered = sum(measurement.filtered_bytes for measurement in measurements)
    size = sum(relay.size for relay in relays)
    pipelines = sum(not step.fed and step.words[:1] != ("cd",) for step in steps(call.asked))
    if len(measurements) < pipelines:
        # Part of the output is not rtk's, so only its own counts can show a change.
        return measurements if filtered <= size else []
    # rtk's occasional notices go to standard error, which is the second relay if it has one of its own.
    return measurements if filtered in (size, relays[0].size) else []
