"""The errors that users read."""

from collections.abc import Iterable


class LedgerError(Exception):
    """A fault whose message names the cause and, where there is one, the fix."""


class BadInput(LedgerError):
    """A flag, parameter or setting that cannot be used."""


def not_one_of(name: str, choices: Iterable[str], given: str) -> BadInput:
    return BadInput(f"{name} must be one of {', '.join(choices)}; not {given[:40]!r}.")
