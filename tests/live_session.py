"""Plays an agent's part: really runs commands behind rtk's hook, and logs them as Claude Code does."""

import json
import subprocess
import time
from datetime import UTC, datetime

from tests.projects import shell


class LiveSession:
    def __init__(self, home, project):
        self.project = project
        self._log = home / ".claude/projects/shop/session.jsonl"
        self._log.parent.mkdir(parents=True)
        hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "rtk hook claude"}]}
        (home / ".claude/settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [hook]}}))
        self._calls = 0

    def bash(self, command):
        """Return what the model receives."""
        call_id = self._ask("Bash", {"command": command})
        request = {"session_id": "session", "tool_use_id": call_id, "cwd": str(self.project)}
        request |= {"tool_name": "Bash", "tool_input": {"command": command}}
        reply = subprocess.check_output(
            ["rtk", "hook", "claude"], input=json.dumps(request), text=True, cwd=self.project
        )
        if reply.strip():
            command = json.loads(reply)["hookSpecificOutput"]["updatedInput"]["command"]
            hook = {"type": "hook_success", "toolUseID": call_id, "hookEvent": "PreToolUse"}
            self._write("attachment", attachment=hook | {"command": "rtk hook claude", "stdout": reply})
        return self._answer(call_id, self.plain(command))

    def read(self, path):
        return self._answer(self._ask("Read", {"file_path": str(path)}), path.read_text())

    def plain(self, command):
        """Return what the model would receive for a command run as it is. Nothing is logged."""
        return shell(command, self.project, check=False).rstrip("\n")

    def _ask(self, tool, arguments):
        self._calls += 1
        block = {"type": "tool_use", "id": f"toolu_{self._calls}", "name": tool, "input": arguments}
        self._write("assistant", message={"id": f"msg_{self._calls}", "content": [block]})
        return block["id"]

    def _answer(self, call_id, text):
        self._write(
            "user", message={"content": [{"type": "tool_result", "tool_use_id": call_id, "content": text}]}
        )
        time.sleep(0.003)  # a model never answers within the same millisecond
        return text

    def _write(self, kind, **fields):
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = {"type": kind, "timestamp": now, "sessionId": "session", "cwd": str(self.project)}
        with self._log.open("a") as log:
            log.write(json.dumps(line | fields) + "\n")
