"""Puts the checks of a home's files beside what the ledger has seen of each surface."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from rtk_ledger.doctor import agents, codex, general, hermes
from rtk_ledger.doctor.findings import Finding, broken, note, ok
from rtk_ledger.doctor.machine import Machine
from rtk_ledger.queries.surfaces import SurfaceHealth
from rtk_ledger.sources.base import Home, Source
from rtk_ledger.sources.registry import SOURCES
from rtk_ledger.text.tokens import Tokenizer

_CHECKS: dict[str, Callable[[Machine], Iterable[Finding]]] = {
    "claude-code": agents.check_claude_code,
    "codex": codex.check,
    "hermes": hermes.check,
    "agent-zero": agents.check_agent_zero,
    "zeroclaw": agents.check_zeroclaw,
    "opencode": agents.check_opencode,
    "gemini": agents.check_gemini,
}
# By the cause of a failing surface's faults, or else by its status.
_FIXES = {
    "missing": "Put rtk on the PATH of both the agent and its login shell, then restart the agent.",
    "timeout": "Time `rtk rewrite 'git status'` there. It should take milliseconds.",
    "crash": "Reinstall rtk there and run `rtk init` again, so that the hook and rtk are of one release.",
    "plugin_error": "Upgrade the agent's rtk plugin, then restart the agent.",
    "failing": "See the calls with: rtk-ledger export --outcome fail_open --agent {agent}",
    "unmeasured": "Let the agent's sandbox write to rtk's data folder, and import its history.",
    "not_installed": "Install rtk's hook or plugin for this agent, or declare the surface as not_wrapped.",
    "silent": "Run `rtk-ledger import` or `rtk-ledger push` there. If it is retired, remove its declaration.",
    "unexpected_rtk": "Take rtk out of that agent's hooks and instructions, or declare it as expected.",
}


class Section(Struct):
    name: str
    title: str
    findings: list[Finding]


class Diagnosis(Struct):
    home: str
    problems: int
    sections: list[Section]
    surfaces: list[SurfaceHealth]


def diagnose(home: Home, surfaces: list[SurfaceHealth], tokenizer: Tokenizer) -> Diagnosis:
    machine = Machine(home)
    sections = [Section("rtk", "rtk", _collect(general.check_rtk(machine)))]
    for name, check in _CHECKS.items():
        findings = _collect(_logs(SOURCES[name], home)) + _collect(check(machine))
        sections.append(Section(name, SOURCES[name].title, findings))
    in_ledger = [*general.check_tokenizer(tokenizer), *map(_surface, surfaces)]
    if not surfaces:
        in_ledger.append(note("The ledger holds no calls yet.", "Run: rtk-ledger import"))
    sections.append(Section("ledger", "Ledger", in_ledger))
    problems = sum(finding.level == "broken" for section in sections for finding in section.findings)
    return Diagnosis(str(home.path), problems, sections, surfaces)


def _collect(findings: Iterable[Finding]) -> list[Finding]:
    collected: list[Finding] = []
    try:
        collected.extend(findings)
    except OSError as error:
        collected.append(broken(f"Cannot read {error.filename}: {error.strerror}.", "Give your user access."))
    return collected


def _logs(source: Source, home: Home) -> Iterator[Finding]:
    for place in source.places(home):
        if place.exists():
            count = sum(1 for _ in source.find(place))
            yield ok(f"Found {place}." if place.is_file() else f"Log files in {place}: {count:,}.")


def _surface(health: SurfaceHealth) -> Finding:
    host = "any host" if health.host == "*" else health.host
    text = f"{health.agent} on {host}: {health.sentence}"
    if not health.flagged:
        return ok(text) if health.status in ("working", "not_wrapped") else note(text)
    return broken(text, (_FIXES.get(health.cause) or _FIXES[health.status]).format(agent=health.agent))
