"""The `rtk-ledger` command."""


def main() -> None:
    from rtk_ledger.cli.app import main as run_cli

    run_cli()


if __name__ == "__main__":
    main()
