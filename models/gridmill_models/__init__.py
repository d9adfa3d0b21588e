"""Tables, migrations, transitions of the ledger, bulk writes and queries."""
