"""Files in, chunks out: to the ledger and the queue."""
