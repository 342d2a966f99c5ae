"""Policy, ratchet and approval: measures in, report out."""
