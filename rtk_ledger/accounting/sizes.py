"""Works out what the model would have received for a whole call, and shares the difference among its runs."""

from collections.abc import Sequence
from operator import add
from typing import NamedTuple

from rtk_ledger.accounting.baseline import Baseline
from rtk_ledger.accounting.booking import split
from rtk_ledger.accounting.limits import limit_of
from rtk_ledger.records import BYTES_PER_TOKEN, Call, Output

# Below this, one odd word decides the density.
_TELLING_BYTES = 40


class Saving(NamedTuple):
    more_bytes: int  # before the agent's limit
    bytes: int
    tokens: int


def savings(call: Call, baselines: Sequence[Baseline], rewritten: bool) -> list[Saving]:
    output, limit = call.output, limit_of(call.agent)
    body = output.bytes - output.wrapper_bytes
    more = [baseline.more_bytes for baseline in baselines]
    raw = max(output.printed_bytes + sum(more), 0)
    lines = output.lines * raw // max(output.shown_bytes, 1)
    received = limit.received(raw, failed=call.failed, lines=lines, passes=call.limit_bytes)
    shown = shown_to_model(call)
    if not sum(more) or (output.cut and received != raw):
        # Cut with rtk and cut without it, to the same size.
        difference = 0
    elif not raw:
        difference = (limit.empty if not output.wrapper_bytes else 0) - shown
    elif not output.shown_bytes and output.bytes == limit.empty:
        difference = received - limit.empty
    else:
        difference = received - shown
    plain = difference == sum(more)
    # The limit takes from the runs that would have printed more.
    lost = split(
        difference - sum(more), [max(each, 0) for each in more] if max(more) > 0 else [-m for m in more]
    )
    shares = [each + loss for each, loss in zip(more, lost, strict=True)]
    scale = body / output.shown_bytes if limit.escapes and output.shown_bytes >= _TELLING_BYTES else 1
    density = _density(output)
    whole = received == raw and shown == output.shown_bytes and not output.cut
    found = []
    for baseline, share in zip(baselines, shares, strict=True):
        scaled = round(share * scale)
        counted = plain and baseline.more_tokens is not None and not output.estimated
        tokens = round((baseline.more_tokens or 0) * scale if counted else scaled * density)
        # Escaping and stand-ins for empty output correct the baseline; only a cut is the agent's limit.
        uncut = scaled if whole else round(baseline.more_bytes * scale)
        found.append(Saving(uncut, scaled, tokens))
    if rewritten and limit.announces_rewrite:
        found[0] = Saving(*map(add, found[0], rewrite_notice(call)))
    return found


def shown_to_model(call: Call) -> int:
    """A log holds the output as the agent cut it, but a capture sees it before that."""
    output = call.output
    if not call.captured:
        return output.shown_bytes
    return limit_of(call.agent).received(output.shown_bytes, failed=call.failed, lines=output.lines)


def rewrite_notice(call: Call) -> Saving:
    """Return the loss from what the agent adds to a result to say that its command was rewritten."""
    rest = call.output.bytes - call.output.wrapper_bytes - call.output.shown_bytes
    notice = max(rest, 0) if limit_of(call.agent).announces_rewrite else 0
    return Saving(-notice, -notice, -min(round(notice / BYTES_PER_TOKEN), call.output.tokens))


def _density(output: Output) -> float:
    """Tokens for each byte of the command's own text."""
    if output.shown_bytes < _TELLING_BYTES or output.bytes <= output.wrapper_bytes:
        return 1 / BYTES_PER_TOKEN
    return max(output.tokens - output.wrapper_tokens, 1) / (output.bytes - output.wrapper_bytes)
