"""Report and snapshot in, planned writes out."""
