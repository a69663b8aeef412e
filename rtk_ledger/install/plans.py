"""Plans the installation or removal of one agent's plugin."""

from pathlib import Path

from rtk_ledger.capture.agent_zero import PLUGIN_NAME as AGENT_ZERO_NAME
from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.install import bundles, hermes_config
from rtk_ledger.install.bundles import HERMES_NAME, MANIFEST, SIGNATURE
from rtk_ledger.install.changes import Change, Plan
from rtk_ledger.sources.base import Home
from rtk_ledger.sources.spool import agent_zero_folders, hermes_folders


def plan(agent: str, home: Home, *, wanted: bool) -> Plan:
    """Return what must change for the plugin to be there, or not to be. A spool is never removed."""
    planned = Plan()
    if agent == "hermes":
        for folder in _found(hermes_folders(home), "Hermes", "that holds .hermes"):
            # Hermes must never be told to load a plugin that is not there yet.
            if wanted:
                _plan_files(planned, folder / "plugins" / HERMES_NAME, bundles.hermes_files())
            _plan_config(planned, folder / "config.yaml", wanted)
            if not wanted:
                _plan_files(planned, folder / "plugins" / HERMES_NAME, None)
    elif agent == "agent-zero":
        for folder in _found(agent_zero_folders(home), "Agent Zero", "that holds its usr folder"):
            files = bundles.agent_zero_files() if wanted else None
            _plan_files(planned, folder / "plugins" / AGENT_ZERO_NAME, files)
    else:
        raise BadInput(
            f"There is no plugin for {agent!r}. Choose hermes or agent-zero; "
            "other agents need none, or use `rtk-ledger run`."
        )
    return planned


def _found(folders: list[Path], title: str, which: str) -> list[Path]:
    if not folders:
        raise LedgerError(f"{title} was not found. Give the folder {which} with --home.")
    return folders


def _plan_files(planned: Plan, folder: Path, files: dict[str, bytes] | None) -> None:
    manifest = folder / MANIFEST
    ours = manifest.is_file() and SIGNATURE.encode() in manifest.read_bytes()
    if folder.exists() and not ours and any(folder.iterdir()):
        raise LedgerError(f"{folder} holds something that rtk-ledger did not install. Move it away first.")
    if files is not None:
        planned.mirror(folder, files)
    elif ours:
        planned.changes.append(Change(folder, None))


def _plan_config(planned: Plan, path: Path, wanted: bool) -> None:
    try:
        before = path.read_bytes().decode() if path.exists() else ""
        edit = hermes_config.with_plugin if wanted else hermes_config.without_plugin
        after = edit(before, HERMES_NAME)
        if wanted and HERMES_NAME in hermes_config.plugin_list(before, "disabled"):
            planned.notes.append(f"{path} lists {HERMES_NAME} under plugins.disabled, so it stays off.")
    except ValueError as error:
        raise LedgerError(f"Cannot edit {path}: {error}. Nothing was changed.") from error
    if after != before:
        planned.changes.append(Change(path, after.encode() if after or path.is_symlink() else None))
