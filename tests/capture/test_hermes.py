"""The Hermes observer's cases that a scripted conversation cannot bring about at will."""

import sys
from types import SimpleNamespace

import pytest

from rtk_ledger.capture import hermes
from rtk_ledger.capture.spool import HOME_SPOOL
from tests.capture.helpers import calls


@pytest.fixture
def observer(home):
    return hermes.Observer(SimpleNamespace(register_hook=lambda *_: None), str(home / HOME_SPOOL))


@pytest.fixture
def rtk_hermes(monkeypatch):
    plugin = SimpleNamespace(
        _rtk_available=True, _metrics=SimpleNamespace(**dict.fromkeys(hermes._COUNTERS, 0))
    )
    monkeypatch.setitem(sys.modules, "rtk_hermes", plugin)
    return plugin


def hook_arguments(call_id, command="echo hi"):
    return {"tool_name": "terminal", "args": {"command": command}, "session_id": "s", "tool_call_id": call_id}


def pass_through(observer, arguments, **ending):
    assert observer.requested(**arguments) is None
    assert observer.rewritten(**arguments) is None
    assert observer.finished(**arguments, **({"result": '{"output": "hi", "exit_code": 0}'} | ending)) is None


def test_another_threads_fault_is_not_charged_to_this_call(home, observer, rtk_hermes):
    first, second = hook_arguments("first"), hook_arguments("second")
    observer.requested(**first)
    observer.requested(**second)
    rtk_hermes._metrics.timeouts += 1
    observer.rewritten(**second)
    observer.finished(**second, result="{}")
    assert [(call.call_id, call.outcome, call.inferred) for call in calls(home)] == [
        ("second", "passthrough", True)
    ]


def test_a_plugin_that_never_registered_is_a_plugin_error(home, observer, rtk_hermes):
    rtk_hermes._rtk_available = None
    pass_through(observer, hook_arguments("c"))
    assert [(call.outcome, call.cause) for call in calls(home)] == [("fail_open", "plugin_error")]


def test_a_refused_command_never_ran(home, observer, rtk_hermes):
    pass_through(observer, hook_arguments("c"), status="blocked")
    assert [(call.outcome, call.ran) for call in calls(home)] == [("denied", "")]


@pytest.mark.parametrize(
    "arguments",
    [hook_arguments(""), hook_arguments("c", None), hook_arguments("c") | {"tool_name": "read"}, {"args": 1}],
)
def test_what_is_no_shell_call_of_the_model_is_ignored(home, observer, arguments):
    pass_through(observer, arguments)
    assert calls(home) == []
