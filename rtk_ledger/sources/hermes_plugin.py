"""What a Hermes profile's config and logs say about its rtk plugin.

rtk-hermes logs how it started and when `rtk rewrite` crashed; rtk's own plugin logs nothing.
Log times have no zone, so they are kept as if they were UTC and callers shift their own times to match.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from rtk_ledger.records import SECOND, Cause
from rtk_ledger.text.times import parse_time

PLUGIN = "rtk-rewrite"

# `silent` is a start at which rtk-hermes said nothing: it is absent, or rtk's own plugin is in use.
Start = Literal["registered", "missing", "plugin_error", "silent"]

_STARTS: dict[str, Start] = {
    "[rtk] Hermes plugin registered": "registered",
    "[rtk] rtk binary not found": "missing",
    f"Plugin '{PLUGIN}' has no register": "plugin_error",
    f"Failed to load plugin '{PLUGIN}'": "plugin_error",
}
_LINE = re.compile(r"\ufeff?(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}) [A-Z]+ (?:\[(\S+)\] )?[\w.]+: (.*)")
_FINISHED = re.compile(r"[tT]ool terminal (?:completed|returned error) \((\d{1,6}\.\d+)s")
_WANTED = re.compile(r"rtk|ool terminal |Plugin discovery complete")
_SAME_START = 30 * SECOND


class _Plugins(Struct):
    enabled: list[str] | None = None
    disabled: list[str] | None = None


class _Terminal(Struct):
    backend: str = "local"


class _ToolOutput(Struct):
    max_bytes: int = 0


class _Config(Struct):
    plugins: _Plugins | None = None
    terminal: _Terminal | None = None
    tool_output: _ToolOutput | None = None


def yaml_fault(error: Exception) -> str:
    """The parser's own message quotes the file, which holds API keys."""
    mark = getattr(error, "problem_mark", None)
    return "it is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")


class HermesConfig:
    def __init__(self, profile: Path) -> None:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        self.path, self.fault, config = profile / "config.yaml", "", _Config()
        try:
            config = msgspec.convert(YAML(typ="safe").load(self.path) or {}, _Config)
        except FileNotFoundError:
            pass
        except YAMLError as error:
            self.fault = yaml_fault(error)
        except (OSError, ValueError, RecursionError) as error:
            self.fault = " ".join(str(error).split())
        plugins = config.plugins or _Plugins()
        self.enabled = PLUGIN in (plugins.enabled or ()) and PLUGIN not in (plugins.disabled or ())
        self.backend = (config.terminal or _Terminal()).backend
        self.limit_bytes = min(max(0, (config.tool_output or _ToolOutput()).max_bytes), 10**9)


class PluginLog:
    def __init__(self, profile: Path) -> None:
        self.starts: list[tuple[int, Start]] = []
        self._faults: dict[str, list[tuple[int, Cause]]] = defaultdict(list)
        self._durations: dict[str, list[tuple[int, int]]] = defaultdict(list)
        # Warnings go to both files, so the set drops one of each pair.
        for time_us, session, message in sorted(set(_lines(profile / "logs"))):
            if finished := _FINISHED.match(message):
                self._durations[session].append((time_us, round(float(finished[1]) * SECOND)))
            elif start := next((start for text, start in _STARTS.items() if message.startswith(text)), None):
                self.starts.append((time_us, start))
            elif message.startswith("Plugin discovery complete"):
                if not self.starts or time_us - self.starts[-1][0] > _SAME_START:
                    self.starts.append((time_us, "silent"))
            elif message.startswith("[rtk] unexpected"):
                self._faults[session].append((time_us, "crash"))
            elif message.startswith("[rtk]") and "timed out" in message:
                self._faults[session].append((time_us, "timeout"))

    def start_before(self, time_us: int) -> Start:
        at = bisect_right(self.starts, time_us, key=lambda start: start[0])
        return self.starts[at - 1][1] if at else "silent"

    def fault(self, session: str, since: int, until: int) -> Cause:
        faults = self._faults.get(session, [])
        at = bisect_left(faults, since - since % 1000, key=lambda fault: fault[0])
        return faults[at][1] if at < len(faults) and faults[at][0] <= until else ""

    def crashes_since(self, time_us: int) -> int:
        return sum(at >= time_us and cause == "crash" for each in self._faults.values() for at, cause in each)

    def duration(self, session: str, since: int, until: int) -> int | None:
        """Return how long the command itself took, which leaves out the rewrite."""
        durations = self._durations.get(session, [])
        at = bisect_right(durations, until, key=lambda finished: finished[0])
        return durations[at - 1][1] if at and durations[at - 1][0] > since else None


def _lines(folder: Path) -> Iterator[tuple[int, str, str]]:
    for path in [*folder.glob("agent.log*"), *folder.glob("errors.log*")]:
        with path.open(encoding="utf-8", errors="replace") as file:
            for line in filter(_WANTED.search, file):
                if found := _LINE.match(line):
                    try:
                        yield parse_time(found[1]), found[2] or "", found[3][:200].rstrip()
                    except ValueError:
                        continue
