"""The files of each plugin: a manifest, entry points, and a copy of the capture modules that they call."""

from importlib.metadata import version
from importlib.resources import files

from rtk_ledger.capture.agent_zero import PLUGIN_NAME as AGENT_ZERO_NAME

HERMES_NAME = "rtk-ledger"
MANIFEST = "plugin.yaml"
# By this line we know a folder that we may change or remove.
SIGNATURE = "# Written by `rtk-ledger install`, which replaces any edits."

_SHARED = ("capture/spool.py", "capture/event.py", "capture/plugin.py", "text/redact.py")
_HERMES_ENTRY = f"""{SIGNATURE}
from pathlib import Path

from .capture import hermes
from .capture.plugin import spool_beside


def register(ctx):
    hermes.register(ctx, spool_beside(str(Path(__file__).parent)))
"""
# Agent Zero stops at any exception from an extension, one raised on import included.
_AGENT_ZERO_ENTRY = f"""{SIGNATURE}
from pathlib import Path

from helpers.extension import Extension

try:
    from usr.plugins.{AGENT_ZERO_NAME}.capture.agent_zero import HOOK as observe
    from usr.plugins.{AGENT_ZERO_NAME}.capture.plugin import spool_beside

    SPOOL = spool_beside(str(Path(__file__).parents[3]))
except Exception:
    SPOOL = None


class RtkLedger(Extension):
    def execute(self, **kwargs):
        if SPOOL:
            observe(self.agent, SPOOL, **kwargs)
"""
# The second name sorts after rtk-a0's `_10_rtk_intercept` and before the core's `_10_unmask_secrets`.
_AGENT_ZERO_HOOKS = {
    "tool_execute_before/_00_rtk_ledger.py": "requested",
    "tool_execute_before/_10_rtk_zz_ledger.py": "rewritten",
    "tool_execute_after/_99_rtk_ledger.py": "finished",
}


def hermes_files() -> dict[str, bytes]:
    return _bundle(HERMES_NAME, "", "capture/hermes.py") | {"__init__.py": _HERMES_ENTRY.encode()}


def agent_zero_files() -> dict[str, bytes]:
    return _bundle(AGENT_ZERO_NAME, "title: rtk-ledger\n", "capture/agent_zero.py") | {
        f"extensions/python/{path}": _AGENT_ZERO_ENTRY.replace("HOOK", hook).encode()
        for path, hook in _AGENT_ZERO_HOOKS.items()
    }


def _bundle(name: str, more_fields: str, observer: str) -> dict[str, bytes]:
    manifest = (
        f'{SIGNATURE}\nname: {name}\n{more_fields}version: "{version("rtk-ledger")}"\n'
        "description: Records what became of each rtk rewrite. Changes no command.\n"
    )
    modules = ("capture/__init__.py", "text/__init__.py", *_SHARED, observer)
    return {MANIFEST: manifest.encode()} | {
        path: (files("rtk_ledger") / path).read_bytes() for path in modules
    }
