"""Codex needs three things that `rtk init` does not arrange: trust, a writable history and a login PATH."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rtk_ledger.doctor.findings import Finding, broken, hook_found, note, syntax_fault, unreadable
from rtk_ledger.doctor.machine import BLOCKED, UNFILTERED, Machine
from rtk_ledger.sources.codex_config import CodexSetup, codex_folder, trust_hash, trust_suffix
from rtk_ledger.sources.hooks import RtkHook
from rtk_ledger.sources.rtk_config import history_paths


def check(machine: Machine) -> Iterator[Finding]:
    folder = codex_folder(machine.home)
    if not folder.is_dir():
        return
    setup = CodexSetup(folder)
    if setup.hook:
        yield hook_found(setup.hooks_path, setup.hook.command)
        yield from machine.hook_faults(setup.hook.command, UNFILTERED, BLOCKED)
        yield from _login_path(machine)
    elif fault := syntax_fault(setup.hooks_path, json.loads):
        yield fault
    else:
        fix = "With rtk 1.x, run: rtk init -g --codex"
        yield note("No rtk hook. Only commands that the model itself starts with `rtk` go through it.", fix)
    if setup.fault:
        yield unreadable(setup.config_path, setup.fault)
    elif setup.hook:
        yield from _trust(setup, setup.hook)
        yield from _sandbox(setup, machine)


def _login_path(machine: Machine) -> Iterator[Finding]:
    if machine.rtk and machine.off_login_path():
        folder = shlex.quote(str(Path(machine.rtk).parent))
        yield broken(
            "rtk is not on the login shell's PATH, so each rewritten command ends in `command not found`.",
            f'Add to ~/.profile (or ~/.bash_profile, ~/.zprofile):\nexport PATH={folder}:"$PATH"',
        )


def _trust(setup: CodexSetup, hook: RtkHook) -> Iterator[Finding]:
    key = json.dumps(f"{setup.hooks_path}{trust_suffix(hook)}", ensure_ascii=False)
    fix = (
        f"Start Codex and approve the hook when it asks, or put in {setup.config_path}:\n"
        f'[hooks.state.{key}]\ntrusted_hash = "{trust_hash(hook)}"'
    )
    if not setup.trusted:
        yield broken("The hook is not trusted or is switched off, so Codex skips it without a word.", fix)
    elif all(state.trusted_hash != trust_hash(hook) for state in setup.config.hooks.state.values()):
        # Only a note: another release of Codex may work out the digest differently.
        yield note("The hook seems to have changed since it was trusted. If so, Codex skips it.", fix)


def _sandbox(setup: CodexSetup, machine: Machine) -> Iterator[Finding]:
    if setup.config.sandbox_mode == "danger-full-access":
        return
    paths = history_paths(machine.home)
    folder = next((path for path in reversed(paths) if path.exists()), paths[0]).parent
    roots = setup.config.sandbox_workspace_write.writable_roots
    if setup.config.sandbox_mode == "read-only":
        fix = f'If Codex may write, set sandbox_mode = "workspace-write" in {setup.config_path}.'
        yield note("rtk cannot record in the read-only sandbox, so its savings there are unmeasured.", fix)
    elif not any(_covers(root, folder, machine) for root in roots):
        yield broken(
            "The sandbox stops rtk from writing its history, so its savings are unmeasured.",
            f"Put in {setup.config_path}:\n[sandbox_workspace_write]\n"
            f"writable_roots = {json.dumps([*roots, str(folder)], ensure_ascii=False)}",
        )


def _covers(root: str, folder: Path, machine: Machine) -> bool:
    home = machine.home.path
    if folder.is_relative_to(home / root.removeprefix("~/")):
        return True
    if machine.is_local or not folder.is_relative_to(home):
        return False
    # A copied home names its folders by where they were, so only the ends can be compared.
    inner = folder.relative_to(home)
    return any(PurePosixPath(root).match(each.as_posix()) for each in (inner, *inner.parents[:-1]))
