"""What the two observer plugins share."""

import functools
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec

from ..text.redact import redact
from .event import REWRITE_SECONDS, Observation, Rewrite
from .spool import PLUGIN_SPOOL

P = ParamSpec("P")


def harmless(hook: Callable[P, object]) -> Callable[P, None]:
    """Agents act on what a hook returns, and Agent Zero stops at what one raises. Ours do neither."""

    @functools.wraps(hook)
    def guarded(*arguments: P.args, **named: P.kwargs) -> None:
        try:
            hook(*arguments, **named)
        except Exception as error:
            # The message could quote the command.
            logging.getLogger("rtk_ledger").debug("capture skipped: %s", type(error).__name__)

    return guarded


def spool_beside(plugin: str) -> str:
    """Return the spool for the plugin in this folder."""
    return str(Path(plugin).absolute().parent.parent / PLUGIN_SPOOL)


def record(call: Observation, spool: str, received: str, shown: str) -> None:
    call.end()
    lines = shown.count("\n") + (shown[-1:] not in ("", "\n"))
    call.record(spool, len(received.encode(errors="replace")), len(shown.encode(errors="replace")), lines)


def warm_up() -> None:
    """Compile the common masking patterns now, so that no call pays for them."""
    redact("curl -H 'Authorization: Bearer 0123456789abcdef' https://host/?token=1")


def infer_rewrite(asked: str, ran: str, seconds: float, rtk_found: bool | None = None) -> Rewrite:
    """A crash looks like "no equivalent" from here; the import tells them apart where it can."""
    if ran != asked:
        return Rewrite(ran, "rewritten")
    if not (shutil.which("rtk") if rtk_found is None else rtk_found):
        return Rewrite(ran, "fail_open", "missing")
    if seconds >= REWRITE_SECONDS:
        return Rewrite(ran, "fail_open", "timeout", inferred=True)
    return Rewrite(ran, "passthrough", inferred=True)
