"""The ledger's transitions. Each function is a step inside the caller's write transaction."""
