"""Writes Claude Code sessions, with the rows and hook decisions that rtk would have kept for them."""

import json
import uuid
from pathlib import Path
from random import Random
from typing import Any

from msgspec.json import encode

from benchmarks.history import History, opened_history, stamp
from benchmarks.outputs import printed, received, source_text
from benchmarks.workload import DAY, SECOND, Run, per_day, some_project, words

_HOOK = "rtk hook claude"
_MODELS = ("claude-sonnet-4-5-20250929", "claude-opus-4-1-20250805", "claude-haiku-4-5-20251001")
_UNWRAPPED = ("sed -n 1,80p {}", "python {} --verbose 2>&1 | tail -20", "./scripts/check.sh {} && echo ok")
_MS = SECOND // 1000
# What the real client adds to each response. It matters: ccusage is twice as fast on lines that hold no null.
_USAGE = {
    "output_tokens_details": {"thinking_tokens": 0},
    "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
    "service_tier": "standard",
    "cache_creation": {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 0},
    "inference_geo": "",
    "iterations": [],
    "speed": "standard",
    "fallback_credit": None,
}
_STOP = {"stop_reason": "tool_use", "stop_sequence": None, "stop_details": None}


class Session:
    def __init__(self, random: Random, history: History, time_ns: int) -> None:
        self._random, self._history, self._now = random, history, time_ns
        self._project = some_project(random)
        self._id = self._parent = self._uuid()
        self._model = random.choices(_MODELS, (6, 3, 1))[0]
        self._rtk_missing = random.random() < 0.02
        self._context = 14_000
        self._lines: list[bytes] = []

    def write(self, home: Path) -> Path:
        random = self._random
        self._line("user", message={"role": "user", "content": source_text(random, 200)})
        for kind in ("environment", "skill_listing", "instructions", "session_context"):
            self._line("attachment", attachment={"type": kind, "content": source_text(random, 1500)})
        for run in self._project.runs(random, 1 + int(random.expovariate(1 / 24.5))):
            if random.random() < 0.4:
                self._read_file()
            self._shell(run)
            if self._context > 90_000:
                self._line("system", subtype="compact_boundary", content="Conversation compacted")
                self._context = 16_000
        self._respond({"type": "text", "text": source_text(random, 600)})
        path = home / ".claude/projects" / self._project.path.replace("/", "-") / f"{self._id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\n".join(self._lines) + b"\n")
        return path

    def _shell(self, run: Run) -> None:
        random, place = self._random, self._project.path
        kind = random.choices(("plain", "cd", "piped", "unwrapped"), (62, 14, 10, 14))[0]
        if kind == "unwrapped":
            run = run._replace(command=random.choice(_UNWRAPPED).format(random.choice(self._project.files)))
        form = {"cd": f"cd {place} && {{}}", "piped": "{} 2>&1 | head -50"}.get(kind, "{}")
        asked = ran = form.format(run.command)
        if kind != "unwrapped" and not self._rtk_missing:
            ran = form.format(f"rtk {run.command}".replace("rtk cat", "rtk read"))
        call_id = self._tool_use(
            "Bash", {"command": asked, "description": " ".join(random.choices(words(), k=4))}
        )
        hook = {"toolUseID": call_id, "hookEvent": "PreToolUse", "command": _HOOK, "stdout": "", "stderr": ""}
        hook["durationMs"] = random.randrange(8, 120)
        if self._rtk_missing:
            fault = {
                "type": "hook_non_blocking_error",
                "stderr": "/bin/sh: 1: rtk: not found",
                "exitCode": 127,
            }
            self._line("attachment", attachment=hook | fault)
        else:
            self._history.decision(self._wait(20), self._id, call_id, place, asked, ran)
        text = printed(
            random, self._project, run.command, run.raw_bytes if ran == asked else run.filtered_bytes
        )
        if ran != asked:
            reply = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": ran}}}
            self._line("attachment", attachment=hook | {"type": "hook_success", "stdout": json.dumps(reply)})
            raw = len(text) * run.raw_bytes // max(run.filtered_bytes, 1)
            self._history.run(self._wait(1500), place, Run(run.command, raw, len(text)))
        seen = received(text, f"/home/dev/.claude/projects/{self._id}/tool-results/{call_id[-9:]}.txt")
        self._result(call_id, seen, {"stdout": seen, "stderr": "", "interrupted": False, "isImage": False})

    def _read_file(self) -> None:
        path = f"{self._project.path}/{self._random.choice(self._project.files)}"
        text = source_text(self._random, min(int(self._random.lognormvariate(7.6, 0.9)), 60_000))
        call_id = self._tool_use("Read", {"file_path": path})
        self._result(call_id, text, {"type": "text", "file": {"filePath": path, "content": text}})

    def _tool_use(self, name: str, arguments: dict[str, str]) -> str:
        call_id = f"toolu_{self._random.getrandbits(96):024x}"
        remark = [{"type": "text", "text": source_text(self._random, 200)}] * (self._random.random() < 0.5)
        self._respond(*remark, {"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        self._line("call-started", toolUseId=call_id, name=name, input=arguments)
        return call_id

    def _respond(self, *blocks: dict[str, Any]) -> None:
        """Each block has a line of its own, which repeats the response's id and usage."""
        random = self._random
        self._wait(20_000)
        tail = [f"{random.getrandbits(256):064x}" for _ in range(4)]
        self._line(
            "api-request", params={"model": self._model, "betas": random.choices(words(), k=30)}, tail=tail
        )
        usage = {
            "input_tokens": 2,
            "cache_creation_input_tokens": random.randrange(50, 2000),
            "cache_read_input_tokens": self._context,
            "output_tokens": random.randrange(40, 600),
        }
        self._context += usage["cache_creation_input_tokens"]
        number = f"{random.getrandbits(96):024x}"
        head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": self._model}
        for block in blocks:
            message = head | {"content": [block], "usage": usage | _USAGE} | _STOP
            self._line("assistant", message=message, requestId=f"req_{number}", requestRef=self._uuid())

    def _result(self, call_id: str, text: str, details: dict[str, Any]) -> None:
        block = {"tool_use_id": call_id, "type": "tool_result", "content": text, "is_error": False}
        self._line("user", message={"role": "user", "content": [block]}, toolUseResult=details)

    def _line(self, kind: str, **fields: Any) -> None:
        parent, self._parent = self._parent, self._uuid()
        line = {"parentUuid": parent, "isSidechain": False, **fields, "type": kind, "uuid": self._parent}
        line |= {"timestamp": stamp(self._wait(10))[:23] + "Z", "userType": "external", "entrypoint": "cli"}
        line |= {"cwd": self._project.path, "sessionId": self._id, "version": "2.1.358", "gitBranch": "main"}
        self._lines.append(encode(line))

    def _wait(self, longest_ms: int) -> int:
        self._now += self._random.randrange(2 * _MS, longest_ms * _MS)
        return self._now

    def _uuid(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))


def write_sessions(home: Path, count: int) -> None:
    random = Random(count)
    with opened_history(home) as history:
        for midnight, sessions in per_day(count, random):
            for start in sorted(int(random.triangular(0, 0.95) * DAY) for _ in range(sessions)):
                Session(random, history, midnight + start).write(home)
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": _HOOK}]}]}
    (home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
