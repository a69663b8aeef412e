"""The one way in which measuring declines."""

from rtk_ledger.errors import LedgerError


class Skipped(LedgerError):
    """A command that is not measured. The message is the reason, in words that follow "skipped:"."""
