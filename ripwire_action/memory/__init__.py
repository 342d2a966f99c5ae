"""The ledger and the notes: keys, reading, editing, healing, staleness and screening."""
