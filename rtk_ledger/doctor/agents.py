"""The checks for agents that need only a few. Each yields nothing where its agent is absent."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from rtk_ledger.doctor.findings import Finding, broken, hook_found, note, ok, syntax_fault, unreadable
from rtk_ledger.doctor.machine import BLOCKED, UNFILTERED, Machine
from rtk_ledger.sources import agent_zero, claude_code, gemini, opencode, zeroclaw
from rtk_ledger.sources.hooks import find_hook
from rtk_ledger.sources.spool import agent_zero_folders


def check_claude_code(machine: Machine) -> Iterator[Finding]:
    for projects in claude_code.places(machine.home):
        yield from _settings_hook(machine, projects.parent, "PreToolUse", "rtk init -g", UNFILTERED)


def check_gemini(machine: Machine) -> Iterator[Finding]:
    folder = gemini.gemini_folder(machine.home)
    if fault := syntax_fault(folder / "settings.json", json.loads):
        # Only a note: Gemini CLI allows comments there.
        yield note(fault.text, "Take out any comments, or fail-opens may be missed.")
        return
    closed = f"{BLOCKED} (Gemini CLI fails closed)"
    yield from _settings_hook(machine, folder, "BeforeTool", "rtk init -g --gemini", closed)


def _settings_hook(
    machine: Machine, folder: Path, event: str, init: str, if_missing: str
) -> Iterator[Finding]:
    settings = folder / "settings.json"
    if not (hook := find_hook(settings, event)):
        if folder.is_dir():
            yield syntax_fault(settings, json.loads) or note(f"No rtk hook in {settings}.", f"Run: {init}")
        return
    yield hook_found(settings, hook.command)
    command, script = hook.command, Path(hook.command)
    if machine.is_local and script.is_absolute() and script.suffix == ".sh" and " " not in command:
        if not script.is_file():
            yield broken(f"{script} is gone, so {if_missing}.", f"Run: {init}")
            return
        command = script.read_text(errors="replace")
    yield from machine.hook_faults(command, if_missing, BLOCKED)


def check_opencode(machine: Machine) -> Iterator[Finding]:
    plugin = opencode.plugin_path(machine.home)
    if plugin.is_file():
        yield ok(f"rtk's plugin is at {plugin}.")
        yield from machine.hook_faults(plugin.read_text(errors="replace"), UNFILTERED, UNFILTERED)
    elif any(map(Path.is_dir, opencode.places(machine.home))):
        yield note(f"No rtk plugin at {plugin}.", "Run: rtk init -g --opencode")


def check_agent_zero(machine: Machine) -> Iterator[Finding]:
    for usr in agent_zero_folders(machine.home):
        if plugin := agent_zero.plugin_path(usr):
            yield ok(f"rtk-a0 is switched on in {plugin.parents[3]}.")
        else:
            fix = "Install rtk-a0, or switch it on, in Agent Zero's plugin settings."
            yield note(f"No active rtk-a0 in {usr / 'plugins'}.", fix)


def check_zeroclaw(machine: Machine) -> Iterator[Finding]:
    path = zeroclaw.zeroclaw_folder(machine.home) / "config.toml"
    if not path.parent.is_dir():
        return
    yield note(
        "ZeroClaw has no rtk hook, and by default its trace keeps only the last 200 events.",
        "Start commands with `rtk-ledger run --agent zeroclaw --`, or keep `rtk-ledger serve` running.",
    )
    try:
        config = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        allowed = [each.get("allowed_commands", []) for each in config.get("risk_profiles", {}).values()]
        permitted = any({"rtk", "rtk-ledger", "*"} & set(commands) for commands in allowed)
    except (ValueError, AttributeError, TypeError) as error:
        yield unreadable(path, error)
        return
    if not permitted:
        fix = f'Add "rtk" to allowed_commands under the agent\'s [risk_profiles.NAME] in {path}.'
        yield note("No risk profile allows rtk, so ZeroClaw refuses to run it.", fix)
