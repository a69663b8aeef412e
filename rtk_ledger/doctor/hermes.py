"""Checks each Hermes profile's config, and what its rtk plugin logged at the latest start."""

from collections.abc import Iterator
from pathlib import Path

from rtk_ledger.doctor.findings import Finding, broken, note, ok, unreadable
from rtk_ledger.doctor.machine import UNFILTERED, Machine
from rtk_ledger.sources.hermes_plugin import PLUGIN, HermesConfig, PluginLog
from rtk_ledger.sources.hermes_profiles import profiles

_UPGRADE = "In Hermes's own environment, run: pip install --upgrade 'rtk-hermes>=1.2.3'"


def check(machine: Machine) -> Iterator[Finding]:
    for profile in filter(Path.is_dir, profiles(machine.home)):
        config = HermesConfig(profile)
        if config.fault:
            yield unreadable(config.path, config.fault)
        elif not config.enabled:
            yield note(f"{config.path} does not enable {PLUGIN}.", "Run: rtk init --agent hermes")
        else:
            yield ok(f"{config.path} enables {PLUGIN}.")
            yield from _plugin(profile, machine)
            if config.backend != "local":
                fix = (
                    f"Install rtk there and, with rtk-hermes, set RTK_HERMES_BACKENDS=local,{config.backend}."
                )
                yield note(f"Commands run in the {config.backend} backend, which rtk-hermes skips.", fix)


def _plugin(profile: Path, machine: Machine) -> Iterator[Finding]:
    log = PluginLog(profile)
    started_us, start = log.starts[-1] if log.starts else (0, "silent")
    if start == "plugin_error":
        yield broken("The plugin did not load at the latest start. rtk-hermes 1.0.0 never does.", _UPGRADE)
    elif start == "missing":
        text = "rtk was not on Hermes's PATH at the latest start, so commands run unfiltered."
        yield broken(text, "Put rtk on the PATH that Hermes starts with, and restart Hermes.")
    elif start == "silent":
        yield from machine.hook_faults("rtk rewrite", UNFILTERED, UNFILTERED)
    if crashes := log.crashes_since(started_us):
        fix = "See what `rtk rewrite 'git status'` prints, and reinstall rtk if it fails."
        yield note(f"`rtk rewrite` has crashed on {crashes:,} of the commands since the latest start.", fix)
