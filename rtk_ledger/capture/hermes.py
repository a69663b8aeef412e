"""The Hermes observer. It brackets the rtk plugin's hook, and changes nothing that it is shown."""

import json
import os
import sys
import threading
import time
from typing import Any

from .event import Observation, Rewrite
from .plugin import harmless, infer_rewrite, record, warm_up

AGENT = "hermes"
# rtk-hermes from PyPI, which wins when both are installed, then the plugin of `rtk init`.
_RTK_MODULES = ("rtk_hermes", "hermes_plugins.rtk_rewrite")
# What a rise in each of rtk-hermes's counters says about a command that it left alone.
_COUNTERS = {
    "timeouts": ("fail_open", "timeout"),
    "unexpected_exit_codes": ("fail_open", "crash"),
    "errors": ("fail_open", "crash"),
    "denied": ("denied", ""),
    "no_equivalent": ("passthrough", ""),
    "same_command": ("passthrough", ""),
    "suggested": ("passthrough", ""),
    "attempted": ("fail_open", "bad_reply"),  # asked, and none of the above
}
# Calls that Hermes drops never reach the last hook.
_MAX_PENDING = 256
_STALE_SECONDS = 60


class _Pending:
    def __init__(self, call: Observation) -> None:
        self.call = call
        self.counters = _counters()
        self.started = time.monotonic()
        self.overlapped = False


class Observer:
    def __init__(self, context: Any, spool: str) -> None:
        self._context, self._spool = context, spool
        self._lock = threading.Lock()  # subagents call the hooks from threads of their own
        self._rewriting: dict[tuple[str, str], _Pending] = {}
        self._running: dict[tuple[str, str], Observation] = {}
        self._hooked = False

    @harmless
    def requested(
        self, tool_name: str, args: Any, session_id: str = "", tool_call_id: str = "", **_: Any
    ) -> None:
        if tool_name != "terminal" or not isinstance(args.get("command"), str):
            return
        call = Observation(AGENT, args["command"], session_id or "", tool_call_id or "")
        call.project = os.environ.get("TERMINAL_CWD") or os.getcwd()
        call.directory = str(args.get("workdir") or "")
        call.background = bool(args.get("background"))
        with self._lock:
            if not self._hooked:
                # Hooks run in the order of their registration, and by now the rtk plugin has made its own.
                self._context.register_hook("pre_tool_call", self.rewritten)
                self._hooked = True
            pending = _Pending(call)
            for key, other in list(self._rewriting.items()):
                if pending.started - other.started > _STALE_SECONDS:
                    del self._rewriting[key]
                else:
                    pending.overlapped = other.overlapped = True
            self._rewriting[call.session, call.call_id] = pending

    @harmless
    def rewritten(self, args: Any, session_id: str = "", tool_call_id: str = "", **_: Any) -> None:
        key = session_id or "", tool_call_id or ""
        with self._lock:
            # Without an id it is a step of a script, whose output the model does not receive.
            if (pending := self._rewriting.pop(key, None)) is None or not tool_call_id:
                return
            seconds = time.monotonic() - pending.started
            pending.call.rewrite = _verdict(pending, args["command"], seconds)
            pending.call.rewrite.micros = round(seconds * 1e6)
            self._running[key] = pending.call
            if len(self._running) > _MAX_PENDING:
                del self._running[next(iter(self._running))]

    @harmless
    def finished(
        self, result: Any, session_id: str = "", tool_call_id: str = "", status: str = "", **_: Any
    ) -> None:
        with self._lock:
            call = self._running.pop((session_id or "", tool_call_id or ""), None)
        if call is None:
            return
        received = result if isinstance(result, str) else json.dumps(result)
        try:
            details = dict(json.JSONDecoder().raw_decode(received)[0])
        except (ValueError, TypeError):
            details = {"output": received}
        call.failed = bool(details.get("exit_code") or details.get("error"))
        if "blocked" in (status, details.get("status")):
            call.rewrite = Rewrite("", "denied")
        record(call, self._spool, received, str(details.get("output") or ""))


@harmless
def register(context: Any, spool: str) -> None:
    warm_up()
    observer = Observer(context, spool)
    context.register_middleware("tool_request", observer.requested)
    context.register_hook("post_tool_call", observer.finished)


def _rtk_plugin() -> Any:
    return next((sys.modules[name] for name in _RTK_MODULES if name in sys.modules), None)


def _counters() -> dict[str, int]:
    metrics = getattr(_rtk_plugin(), "_metrics", None)
    return {name: getattr(metrics, name) for name in _COUNTERS if hasattr(metrics, name)}


def _verdict(pending: _Pending, ran: str, seconds: float) -> Rewrite:
    plugin, asked = _rtk_plugin(), pending.call.asked
    if ran != asked:
        return Rewrite(ran, "rewritten")
    if plugin is None or os.environ.get("RTK_HERMES_MODE", "").strip().lower() == "off":
        return Rewrite(ran, "not_installed")
    # Both plugins look for rtk once, as they register. None means that this one never got to register.
    found = getattr(plugin, "_rtk_available", True)
    if found is None:
        return Rewrite(ran, "fail_open", "plugin_error")
    counters = _counters()
    if not found or counters.keys() != _COUNTERS.keys():
        return infer_rewrite(asked, ran, seconds, found)
    risen = [verdict for name, verdict in _COUNTERS.items() if counters[name] > pending.counters.get(name, 0)]
    # The counters serve the whole process, so another thread's rewrite may be what moved them.
    if pending.overlapped and risen:
        return infer_rewrite(asked, ran, seconds, found)
    return Rewrite(ran, *risen[0]) if risen else Rewrite(ran, "passthrough")
