"""The Agent Zero observer. Its extensions run in the order of their file names, around rtk-a0's."""

import time
from importlib import import_module
from typing import Any

from .event import Observation, Rewrite
from .plugin import harmless, infer_rewrite, record, warm_up

AGENT = "agent-zero"
PLUGIN_NAME = "rtk_ledger"
# Agent Zero makes a new extension for each call, and leaves keys that start with "_" out of a saved chat.
_PENDING = "_rtk_ledger_call"
_LAST_OUTPUT = "{last_tool_output}"

warm_up()


@harmless
def requested(agent: Any, spool: str, tool_name: str = "", tool_args: Any = None, **_: Any) -> None:
    agent.data.pop(_PENDING, None)
    if tool_name != "code_execution_tool" or str(tool_args.get("runtime")).lower().strip() != "terminal":
        return
    if isinstance(code := tool_args.get("code"), str):
        call = Observation(AGENT, code, str(agent.context.id), str(agent.loop_data.current_tool.log.id))
        agent.data[_PENDING] = call, time.monotonic()


@harmless
def rewritten(agent: Any, spool: str, tool_args: Any = None, **_: Any) -> None:
    """This runs before Agent Zero puts real secrets in place of their placeholders."""
    if _PENDING not in agent.data:
        return
    call, started = agent.data[_PENDING]
    seconds = time.monotonic() - started
    # Where that placeholder stood, the command now holds a tool's output, which is not ours to keep.
    if _LAST_OUTPUT not in call.asked:
        ran = tool_args["code"]
        if ran == call.asked and not _rtk_plugin_enabled(agent):
            call.rewrite = Rewrite(ran, "not_installed")
        else:
            call.rewrite = infer_rewrite(call.asked, ran, seconds)
    call.rewrite.micros = round(seconds * 1e6)


@harmless
def finished(agent: Any, spool: str, response: Any = None, **_: Any) -> None:
    if pending := agent.data.pop(_PENDING, None):
        record(pending[0], spool, response.message, response.message)


def _rtk_plugin_enabled(agent: Any) -> bool:
    enabled = import_module("helpers.plugins").get_enabled_plugins(agent)
    return any("rtk" in name.lower() and name != PLUGIN_NAME for name in enabled)
