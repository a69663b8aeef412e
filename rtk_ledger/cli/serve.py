"""`rtk-ledger serve`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from rtk_ledger.cli.options import with_settings

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings

DEFAULT_PORT = 8484
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")]


@with_settings
def command(
    settings: "Settings",
    port: Port = DEFAULT_PORT,
    bind: Annotated[
        str, Option(metavar="ADDR", help="Any address but loopback needs RTK_LEDGER_VIEWER_PASSWORD.")
    ] = "127.0.0.1",
    no_import: Annotated[bool, Option("--no-import", help="Do not read this machine's own files.")] = False,
    workers: Annotated[int, Option(min=1, max=64, metavar="N", help="How many server processes.")] = 1,
) -> None:
    """Serve the dashboard, and import as files change."""
    from rtk_ledger.web.server import serve

    serve(settings, port=port, bind=bind, watch=not no_import, workers=workers)
