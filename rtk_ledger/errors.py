"""The errors that users read."""


class LedgerError(Exception):
    """A fault whose message names the cause and, where there is one, the fix."""


class BadInput(LedgerError):
    """A flag, parameter or setting that cannot be used."""
