"""The ledger's database: its tables, and every write to them."""
