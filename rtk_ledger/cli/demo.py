"""`rtk-ledger demo`."""

from rtk_ledger.cli.options import Tz, early_flags
from rtk_ledger.cli.serve import DEFAULT_PORT, Port


def command(port: Port = DEFAULT_PORT, tz: Tz = None) -> None:
    """Serve 90 days of sample data, apart from your own ledger."""
    from rtk_ledger.demo.sample import sample_ledger
    from rtk_ledger.settings import load_settings
    from rtk_ledger.web.server import serve

    print("Making sample data...", flush=True)
    with sample_ledger(load_settings(tz=tz or early_flags.get("tz")).zone) as settings:
        serve(settings, port=port, watch=False, sample=True)
