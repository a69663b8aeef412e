"""The home under examination, and the rtk that its agents would find."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cached_property

from rtk_ledger.doctor.findings import Finding, broken
from rtk_ledger.sources.base import Home

UNFILTERED, BLOCKED = "commands run unfiltered", "every command is blocked"
_WAIT_SECONDS = 10
# The newest release known not to have `rtk hook <name>`.
_LACKS_HOOK = {"gemini": (0, 28), "claude": (0, 36), "codex": (0, 45), "opencode": (0, 45)}


class Machine:
    def __init__(self, home: Home) -> None:
        self.home = home
        # Another home may come from another machine, about which our PATH says nothing.
        self.is_local = "PATH" in home.env
        self.rtk = shutil.which("rtk", path=home.env["PATH"]) if self.is_local else None

    @cached_property
    def rtk_version(self) -> tuple[int, ...] | None:
        done = self._run(self.rtk, "--version") if self.rtk else None
        version = re.match(r"rtk (\d+)\.(\d+)\.(\d+)", done.stdout) if done else None
        return tuple(map(int, version.groups())) if version else None

    @property
    def rtk_name(self) -> str:
        return f"rtk {'.'.join(map(str, self.rtk_version or ()))}"

    def off_login_path(self) -> bool:
        if not self.rtk:
            return False
        done = self._run(self.home.env.get("SHELL") or "bash", "-lc", "command -v rtk")
        return done is not None and done.returncode != 0

    def hook_faults(self, command: str, if_missing: str, if_too_old: str) -> Iterator[Finding]:
        """Check that rtk can answer a hook's command. The other two arguments say what follows if not."""
        if self.is_local and not self.rtk and not re.search(r"[/\\]rtk(?:\.exe)?\b(?![-.])", command):
            yield broken(f"rtk is not on PATH, so {if_missing}.", "Install rtk, or add its folder to PATH.")
        needed = re.search(r"\brtk hook (\w+)", command)
        if needed and self.rtk_version and self.rtk_version[:2] <= _LACKS_HOOK.get(needed[1], ()):
            text = f"{self.rtk_name} has no `{needed[0]}`, so {if_too_old}."
            yield broken(text, f"Upgrade {self.rtk} to 1.1 or later, or remove the hook.")

    def _run(self, *command: str) -> subprocess.CompletedProcess[str] | None:
        try:
            return subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                env={**self.home.env, "RTK_TELEMETRY_DISABLED": "1"},
                timeout=_WAIT_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
