"""One ledger for many hosts: what `push` sends, and what the server does with it."""
