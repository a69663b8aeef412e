"""The arithmetic that every kind of entry shares."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rtk_ledger.records import BYTES_PER_TOKEN, TINY_BYTES, Entry, Regression, RtkRow

# rtk 1.x leaves rows with more input than this out of what `rtk gain` prints.
HEADLINE_TOKENS = 7500


def in_headline(row: RtkRow) -> bool:
    return bool(row.legacy) or row.input_tokens <= HEADLINE_TOKENS


def book_claim(entry: Entry, row: RtkRow, more_bytes: int, limited_bytes: int) -> None:
    """Put rtk's claim on the entry, and the steps that lead from it to our figure.

    `more_bytes` is how much more the raw command prints, and `limited_bytes` how much of that the agent
    would have let through. Both are booked in rtk's unit; the rest of the way is token counting.
    """
    entry.rtk_rows, entry.rtk_input, entry.rtk_output = 1, row.input_tokens, row.output_tokens
    entry.claimed_tokens = row.saved_tokens
    # rtk 1.x stores a loss, and counts it in its daily table, but its headline adds up only the gains.
    entry.headline_tokens = max(row.saved_tokens, 0) if in_headline(row) else 0
    signed = row.input_tokens - row.output_tokens
    corrected = round(more_bytes / BYTES_PER_TOKEN)
    entry.floored = signed - row.saved_tokens
    entry.baseline = corrected - signed
    entry.agent_limit = round(limited_bytes / BYTES_PER_TOKEN) - corrected


def regression_of(entry: Entry) -> Regression:
    if entry.saved_tokens >= 0:
        return ""
    if entry.going_back:
        return "going_back"
    if entry.agent_limit < 0:
        return "agent_limit"
    return "tiny" if entry.before_bytes <= TINY_BYTES else "grew"


def split(total: int, weights: Sequence[int]) -> list[int]:
    """Share out a whole number in proportion, so that the parts sum to it exactly."""
    if len(weights) == 1:
        return [total]
    if not any(weights):
        weights = [1] * len(weights)
    whole = sum(weights)
    marks = [0, *(total * reached // whole for reached in accumulate(weights))]
    return [after - before for before, after in pairwise(marks)]
