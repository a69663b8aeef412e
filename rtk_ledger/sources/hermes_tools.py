"""The requests and results of Hermes's `terminal` tool, and of `execute_code` when it calls that."""

import ast
import json
import re
import warnings
from collections.abc import Iterator

from msgspec import Struct
from msgspec.json import Decoder

from rtk_ledger.records import Output
from rtk_ledger.text.output import describe_output
from rtk_ledger.text.redact import redact
from rtk_ledger.text.tokens import Tokenizer

_TRUNCATED = re.compile(r"\[OUTPUT TRUNCATED - [\d,]+ chars omitted out of ([\d,]{1,14}) total\]")
_PREVIEW = re.compile(r"<persisted-output>\n[^\n]*?\(([\d,]{1,14}) characters")
_JSON = json.JSONDecoder()


class _Function(Struct, gc=False):
    name: str = ""
    arguments: str = ""


class _ToolCall(Struct, gc=False):
    id: str | None = None
    function: _Function | None = None


class _Arguments(Struct, gc=False):
    command: str = ""
    code: str = ""
    workdir: str | None = None
    background: object = False


_TOOL_CALLS, _ARGUMENTS = Decoder(list[_ToolCall]), Decoder(_Arguments)


class Request(Struct, gc=False):
    call_id: str
    command: str
    workdir: str
    background: bool
    scripted: bool


class Result(Struct, gc=False):
    output: Output
    failed: bool = False
    refused: bool = False
    spilled: bool = False


def requests(tool_calls: str) -> Iterator[Request]:
    for call in _TOOL_CALLS.decode(tool_calls):
        if not (call.id and call.function and call.function.name in ("terminal", "execute_code")):
            continue
        try:
            given = _ARGUMENTS.decode(call.function.arguments)
        except ValueError:
            continue  # the model's own mistake, for which Hermes runs nothing
        scripted = call.function.name == "execute_code"
        if command := "\n".join(map(redact, _commands_in(given.code) if scripted else [given.command])):
            yield Request(call.id, command, given.workdir or "", given.background is True, scripted)


def _commands_in(code: str) -> list[str]:
    try:
        # The compiler's warnings are about the model's code, and would be printed as if they were ours.
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code))) if "terminal(" in code else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    calls = [
        node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "terminal"
    ]
    calls.sort(key=lambda call: (call.lineno, call.col_offset))
    given = [(*call.args, *(each.value for each in call.keywords if each.arg == "command")) for call in calls]
    return [str(first.value) for first, *_ in filter(None, given) if isinstance(first, ast.Constant)]


def result(content: str, command: str, tokenizer: Tokenizer) -> Result:
    try:
        # Hermes may add prose after the object.
        fields, _ = _JSON.raw_decode(content)
        shown = fields["output"] + ""
    except (ValueError, TypeError, KeyError, RecursionError):
        preview = _PREVIEW.match(content)
        output = describe_output(content, command, tokenizer, printed_bytes=_size(preview))
        return Result(output, failed=preview is None, spilled=preview is not None)
    wrapper = content.replace(json.dumps(shown, ensure_ascii=False), '""', 1)
    if len(wrapper) == len(content):
        wrapper = content.replace(json.dumps(shown), '""', 1)
    printed = _size(_TRUNCATED.search(shown))
    return Result(
        describe_output(content, command, tokenizer, shown=shown, wrapper=wrapper, printed_bytes=printed),
        failed=bool(fields.get("exit_code")),
        refused=fields.get("status") in ("blocked", "pending_approval"),
    )


def _size(stated: re.Match[str] | None) -> int | None:
    return int(stated[1].replace(",", "") or 0) if stated else None
