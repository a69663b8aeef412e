"""`rtk-ledger uninstall`."""

from rtk_ledger.cli.install import Agent, DryRun, HomeFolder, change_plugin


def command(agent: Agent, home: HomeFolder = None, dry_run: DryRun = False) -> None:
    """Remove a plugin. What it recorded stays for `import`."""
    change_plugin(agent, home, dry_run, wanted=False)
