"""Made-up evidence for `rtk-ledger demo`. It goes through the same accounting as anyone's own."""
